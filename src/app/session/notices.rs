//! Messages for the animator. News goes by itself. A warning has a topic, and goes when its cause does.

const NEWS_SECONDS: f64 = 4.0;
const MOST_SHOWN: usize = 3;

/// What a warning is about, which decides when it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// A change or a typed value that was refused. It goes when another is accepted.
    Edit,

    // These go when the same thing is tried again.
    Save,
    RecentFiles,
    /// A file that can't be opened or used.
    File,
    Import,
    Library,
    Freezing,
    Tracing,
    Export,

    // These go when the scene or the preview no longer stands in the way.
    FrozenFrames,
    NeedsFile,
    NeedsReference,
    NeedsFinalTake,
    NeedsOpenTake,

    // These are checked again and again, and each stands for as long as it is true.
    FrozenStore,
    Autosave,
    Canvas,
    Variations,
}

/// A button that puts a warning right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    SaveAs,
    Unfreeze,
    ChooseReference,
    RelinkReference,
    ShowNotes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    pub remedy: Option<Remedy>,
}

impl Notice {
    pub fn warning(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_warning: true, remedy: None }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

struct Posted {
    notice: Notice,
    /// None for news.
    topic: Option<Topic>,
    shown_since: Option<f64>,
    /// It is kept, so that the next check of its topic doesn't bring it back.
    is_dismissed: bool,
}

#[derive(Default)]
pub struct Notices(Vec<Posted>);

impl Notices {
    /// The newest few, oldest first.
    pub fn shown(&self) -> Vec<&Notice> {
        let mut shown =
            Vec::from_iter(self.0.iter().filter(|posted| !posted.is_dismissed).map(|posted| &posted.notice));
        shown.split_off(shown.len().saturating_sub(MOST_SHOWN))
    }

    /// The texts of them all, shown or not.
    pub(super) fn posted(&self) -> Vec<String> {
        self.0.iter().map(|posted| posted.notice.text.clone()).collect()
    }

    fn post(&mut self, topic: Option<Topic>, notice: Notice) {
        self.0.push(Posted { notice, topic, shown_since: None, is_dismissed: false });
    }

    pub(super) fn tell(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.0.retain(|posted| posted.notice.text != text);
        self.post(None, Notice { text, is_warning: false, remedy: None });
    }

    /// In place of any earlier warning on the topic.
    pub(super) fn warn(&mut self, topic: Topic, notice: Notice) {
        self.clear(topic);
        self.post(Some(topic), notice);
    }

    /// Clears the topic if `outcome` is good, and warns of it if not.
    pub(super) fn report<T>(&mut self, topic: Topic, outcome: Result<T, impl ToString>) -> Option<T> {
        self.clear(topic);
        outcome.map_err(|error| self.post(Some(topic), Notice::warning(error.to_string()))).ok()
    }

    /// Makes `notices` the topic's warnings. Those that it had already stay as they are, even dismissed.
    pub(super) fn set_warnings(&mut self, topic: Topic, notices: Vec<Notice>) {
        self.0.retain(|posted| posted.topic != Some(topic) || notices.contains(&posted.notice));
        for notice in notices {
            if self.0.iter().all(|posted| posted.notice != notice) {
                self.post(Some(topic), notice);
            }
        }
    }

    pub(super) fn clear(&mut self, topic: Topic) {
        self.0.retain(|posted| posted.topic != Some(topic));
    }

    pub(super) fn dismiss(&mut self, text: &str) {
        self.0.iter_mut().for_each(|posted| posted.is_dismissed |= posted.notice.text == text);
    }

    /// Drops old news, and returns the seconds until more is due to go.
    pub(super) fn expire(&mut self, now: f64) -> Option<f64> {
        let left = |posted: &mut Posted| {
            posted.topic.is_none().then(|| *posted.shown_since.get_or_insert(now) + NEWS_SECONDS - now)
        };
        self.0.retain_mut(|posted| left(posted).is_none_or(|seconds| seconds > 0.0));
        self.0.iter_mut().filter_map(left).min_by(f64::total_cmp)
    }
}
