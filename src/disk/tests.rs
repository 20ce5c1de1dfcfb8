use std::fs;
use std::sync::Barrier;

use super::*;

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_claim_refuses_only_the_files_that_another_holds_and_only_until_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    let frames = |numbers: [u32; 2]| numbers.map(|number| folder.path().join(format!("f.{number}.png")));
    let first = Claim::new(frames([1, 2])).unwrap();
    let apart = Claim::new(frames([3, 4])).unwrap();
    let refusal = Claim::new(frames([5, 2])).err().unwrap().to_string();
    assert!(refusal.contains("f.2.png") && refusal.contains("another export"), "{refusal}");
    assert!(write_atomically(&frames([1, 2])[0], b"new").is_err());
    drop((first, apart));
    drop(Claim::new(frames([5, 2])).unwrap());
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn of_writers_that_start_together_exactly_one_wins() {
    const WRITERS: usize = 6;
    let (folder, barrier) = (tempfile::tempdir().unwrap(), Barrier::new(WRITERS));
    let contend = || {
        barrier.wait();
        Claim::new([folder.path().join("a.gif")])
    };
    for _ in 0..50 {
        let claims = std::thread::scope(|threads| {
            [(); WRITERS].map(|()| threads.spawn(contend)).map(|thread| thread.join().unwrap())
        });
        assert_eq!(claims.iter().flatten().count(), 1);
    }
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn what_a_killed_writer_left_neither_blocks_the_next_nor_outlasts_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.gif");
    fs::write(folder.path().join(".plash-writing-abcdef"), "a.gif").unwrap();
    fs::write(folder.path().join(".plash-lock"), "").unwrap();
    fs::write(folder.path().join(draft::prefix(&file) + "abcdef"), "half").unwrap();
    write_atomically(&file, b"whole").unwrap();
    assert_eq!(names_in(folder.path()), ["a.gif"]);
}

#[test]
fn a_file_made_read_only_while_its_draft_is_written_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.gif");
    write_atomically(&file, b"approved").unwrap();
    let draft = Claim::new([&file]).unwrap().draft(&file).unwrap();
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert!(draft.finish().unwrap().publish().unwrap_err().to_string().contains("read-only"));
    assert_eq!((fs::read(&file).unwrap(), names_in(folder.path())), (b"approved".into(), vec!["a.gif".into()]));
}

#[cfg(unix)]
#[test]
fn links_are_followed_even_to_a_file_that_is_not_there_yet() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("real")).unwrap();
    for (link, target) in [("first", "real/second"), ("real/second", "file"), ("loop", "loop")] {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    write_atomically(&path("first"), b"new").unwrap();
    assert!(path("first").is_symlink() && fs::read(path("real/file")).unwrap() == b"new");
    let _held = Claim::new([path("real/file")]).unwrap();
    assert!(Claim::new([path("first")]).is_err());
    assert!(write_atomically(&path("loop"), b"new").is_err() && path("loop").is_symlink());
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_cannot_flush_is_told_from_one_that_lost_bytes() {
    let is_harmless = |code| draft::is_unsupported(&io::Error::from_raw_os_error(code));
    // EPERM, EINVAL, ENOTTY, ENOSYS and EOPNOTSUPP; then EIO, ENOSPC and EDQUOT.
    assert!([1, 22, 25, 38, 95].into_iter().all(is_harmless) && ![5, 28, 122].into_iter().any(is_harmless));
}
