//! Data flows one way, between the top-level modules and within them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

/// A module's path from the crate's root, or an item's. One from another crate starts with that crate's name.
type Name = Vec<String>;

/// Every path that a module's code names, tests aside.
struct Paths {
    module: Name,
    children: Vec<String>,
    found: Vec<Name>,
}

impl Paths {
    fn add(&mut self, path: Name) {
        let ups = path.iter().take_while(|part| *part == "super").count();
        self.found.push(match path[0].as_str() {
            "crate" => path,
            "self" => [&self.module, &path[1..]].concat(),
            "super" => [&self.module[..self.module.len() - ups], &path[ups..]].concat(),
            _ if self.children.contains(&path[0]) => [&self.module[..], &path].concat(),
            _ => path,
        });
    }

    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |last: &syn::Ident| [prefix, &[last.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.add(with(&name.ident)),
            UseTree::Rename(rename) => self.add(with(&rename.ident)),
            UseTree::Glob(_) => self.add(prefix.to_vec()),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(prefix, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.add(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            self.module.push(item.ident.to_string());
            visit::visit_item_mod(self, item);
            self.module.pop();
        }
    }
}

/// Each module under `path`, with the paths that it names.
fn imports(path: &Path, parent: &[String]) -> BTreeMap<Name, Vec<Name>> {
    let stem = path.file_stem().unwrap().to_str().unwrap();
    let module = match stem {
        "tests" => return BTreeMap::new(),
        "src" => vec!["crate".into()],
        "mod" | "lib" | "main" => parent.to_vec(),
        _ if stem.starts_with("plash_") => return BTreeMap::new(),
        _ => [parent, &[stem.into()]].concat(),
    };
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| imports(&entry.unwrap().path(), &module)).collect();
    }
    let Some(code) = path.extension().filter(|it| *it == "rs").map(|_| std::fs::read_to_string(path).unwrap()) else {
        return BTreeMap::new();
    };
    let file = syn::parse_file(&code).unwrap();
    let children = file.items.iter().filter_map(|item| match item {
        syn::Item::Mod(child) => Some(child.ident.to_string()),
        _ => None,
    });
    let mut paths = Paths { module: module.clone(), children: children.collect(), found: Vec::new() };
    paths.visit_file(&file);
    [(module, paths.found)].into()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// For each child of `parent`, the other children that anything in it imports, each with a module that does.
fn graph(all: &BTreeMap<Name, Vec<Name>>, parent: &[&str]) -> BTreeMap<String, BTreeMap<String, String>> {
    let child = |name: &Name| {
        let is_inside = name.iter().take(parent.len()).eq(parent);
        name.get(parent.len()).filter(|_| is_inside).cloned()
    };
    let children: BTreeSet<String> = all.keys().filter_map(child).collect();
    let mut graph: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (module, paths) in all {
        let Some(from) = child(module) else { continue };
        let others = paths.iter().filter_map(child).filter(|to| *to != from && children.contains(to));
        graph.entry(from.clone()).or_default().extend(others.map(|to| (to, module.join("::"))));
    }
    graph
}

#[test]
fn a_module_imports_only_those_above_it_in_the_architecture() {
    let text = std::fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let table = text.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let cells = table.map_while(|line| line.split('|').nth(1)).flat_map(|cell| cell.split(','));
    let order = Vec::from_iter(cells.map(|cell| cell.trim_matches([' ', '`', '/']).trim_end_matches(".rs")));
    let all = imports(&root().join("src"), &[]);
    for (from, uses) in graph(&all, &["crate"]) {
        let place = order.iter().position(|name| *name == from).unwrap_or_else(|| panic!("{from} is not in the table"));
        for (to, module) in uses {
            assert!(order[..place].contains(&&*to), "{module} imports {to}, which is below it");
        }
    }
}

#[test]
fn the_parts_of_the_app_and_of_the_scene_import_each_other_in_no_cycle() {
    let all = imports(&root().join("src"), &[]);
    for parent in ["app", "scene"] {
        let mut graph = graph(&all, &["crate", parent]);
        assert!(graph.len() > 5);
        // What is left, once all that imports nothing or is not imported has gone, lies on a cycle.
        for _ in 0..graph.len() {
            let left: BTreeSet<String> = graph.keys().cloned().collect();
            graph.values_mut().for_each(|uses| uses.retain(|to, _| left.contains(to)));
            let used: BTreeSet<String> = graph.values().flat_map(|uses| uses.keys().cloned()).collect();
            graph.retain(|name, uses| !uses.is_empty() && used.contains(name));
        }
        assert!(graph.is_empty(), "in {parent}: {graph:#?}");
    }
}

#[test]
fn only_the_app_knows_of_egui_and_its_session_does_not() {
    for (module, paths) in imports(&root().join("src"), &[]) {
        let is_free =
            !module.iter().take(2).eq(["crate", "app"]) || module.get(2).is_some_and(|name| name == "session");
        let of_egui = paths.iter().find(|path| matches!(&*path[0], "egui" | "eframe"));
        assert!(!is_free || of_egui.is_none(), "{} uses {of_egui:?}", module.join("::"));
    }
}
