//! What is kept of a take: records and checkpoints, within a budget of memory.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Checkpoint;
use super::record::Record;
use crate::scene::Frame;

/// Checkpoints are made this many frames apart, and thinned out when they outgrow their share.
const CHECKPOINT_SPACING: Frame = 6;
const CHECKPOINT_SHARE: f64 = 0.3;
/// How many frames ahead of the playhead are worth as much as one behind it.
const AHEAD_PER_BEHIND: Frame = 4;

/// What the viewer wants of the take.
#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    /// The records that are waited for. They are kept even past the budget.
    pub now: RangeInclusive<Frame>,
    /// The frame on which the playhead rests, which is where the next edit lands.
    pub rest: Option<Frame>,
    /// The records to make ahead of time, as far as the budget goes.
    pub soon: RangeInclusive<Frame>,
    /// In bytes.
    pub budget: usize,
}

impl Demand {
    /// How long until `frame` is likely to be wanted.
    fn remoteness(&self, frame: Frame) -> Frame {
        let behind = self.now.start() - frame;
        if behind > 0 { behind.saturating_mul(AHEAD_PER_BEHIND) } else { (frame - self.now.end()).max(0) }
    }

    /// A stroke drawn on a frame changes the next, but a body changes that very frame.
    fn rests(&self) -> impl Iterator<Item = Frame> {
        self.rest.into_iter().flat_map(|frame| [frame - 1, frame])
    }

    fn checkpoint_budget(&self) -> usize {
        (self.budget as f64 * CHECKPOINT_SHARE) as usize
    }

    fn record_budget(&self) -> usize {
        self.budget - self.checkpoint_budget()
    }
}

#[derive(Default)]
pub struct Store {
    records: BTreeMap<Frame, Arc<Record>>,
    checkpoints: BTreeMap<Frame, Arc<Checkpoint>>,
    record_bytes: usize,
    largest_record: usize,
}

fn bytes(record: &Record) -> usize {
    size_of::<Record>() + record.bytes()
}

impl Store {
    pub fn record(&self, frame: Frame) -> Option<&Arc<Record>> {
        self.records.get(&frame)
    }

    pub fn records(&self) -> impl Iterator<Item = &Arc<Record>> {
        self.records.values()
    }

    /// The latest checkpoint on or before `frame`.
    pub fn checkpoint(&self, frame: Frame) -> Option<&Arc<Checkpoint>> {
        self.checkpoints.range(..=frame).next_back().map(|(_, checkpoint)| checkpoint)
    }

    pub fn bytes(&self) -> usize {
        self.record_bytes + self.checkpoint_bytes()
    }

    fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.values().map(|checkpoint| checkpoint.bytes()).sum()
    }

    pub fn forget_from(&mut self, frame: Frame) {
        let invalidated = (self.checkpoints.split_off(&frame), self.records.split_off(&frame));
        // Handing a gigabyte back to the system takes several frames, and the window is waiting.
        std::thread::spawn(move || drop(invalidated));
        self.record_bytes = self.records().map(|record| bytes(record)).sum();
        self.largest_record = self.records().map(|record| bytes(record)).max().unwrap_or(0);
    }

    pub fn wants_checkpoint(&self, frame: Frame, demand: &Demand) -> bool {
        let is_due = frame.rem_euclid(CHECKPOINT_SPACING) == 1 || demand.rests().any(|rest| rest == frame);
        is_due && !self.checkpoints.contains_key(&frame)
    }

    pub fn keep_record(&mut self, record: Arc<Record>) {
        self.largest_record = self.largest_record.max(bytes(&record));
        self.record_bytes += bytes(&record);
        self.record_bytes -= self.records.insert(record.frame, record).map_or(0, |old| bytes(&old));
    }

    pub fn keep_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.checkpoints.insert(checkpoint.frame(), Arc::new(checkpoint));
    }

    /// The frame most worth simulating to, among those that `can_be` simulated.
    pub fn next_goal(&self, demand: &Demand, can_be: RangeInclusive<Frame>) -> Option<Frame> {
        let lacks = |frame: &Frame| can_be.contains(frame) && !self.records.contains_key(frame);
        let rest = || demand.rests().find(|frame| can_be.contains(frame) && !self.checkpoints.contains_key(frame));
        let soon = || {
            let has_room = self.record_bytes + self.largest_record <= demand.record_budget();
            let remotest = self.remotest_record(demand).map_or(0, |frame| demand.remoteness(frame));
            let is_worth = |frame: &Frame| lacks(frame) && (has_room || demand.remoteness(*frame) < remotest);
            // Forwards on both sides of the playhead, since that is the only way that a simulation runs.
            let (ahead, behind) =
                (*demand.now.start().max(demand.soon.start())..=*demand.soon.end(), demand.soon.clone());
            ahead.chain(behind).find(is_worth)
        };
        demand.now.clone().find(lacks).or_else(rest).or_else(soon)
    }

    fn remotest_record(&self, demand: &Demand) -> Option<Frame> {
        let ends = self.records.first_key_value().into_iter().chain(self.records.last_key_value());
        ends.map(|(&frame, _)| frame).filter(|frame| !demand.now.contains(frame)).max_by_key(|&f| demand.remoteness(f))
    }

    pub fn trim(&mut self, demand: &Demand) {
        while self.record_bytes > demand.record_budget()
            && let Some(record) = self.remotest_record(demand).and_then(|frame| self.records.remove(&frame))
        {
            self.record_bytes -= bytes(&record);
        }
        while self.checkpoint_bytes() > demand.checkpoint_budget()
            && let Some(frame) = self.most_crowded_checkpoint(demand)
        {
            self.checkpoints.remove(&frame);
        }
    }

    /// The one whose loss leaves the shortest stretch without any.
    fn most_crowded_checkpoint(&self, demand: &Demand) -> Option<Frame> {
        let frames: Vec<Frame> = self.checkpoints.keys().copied().collect();
        let gap = |index: usize| match (index.checked_sub(1), frames.get(index + 1)) {
            (Some(before), Some(after)) => after - frames[before],
            _ => Frame::MAX,
        };
        let spare = (0..frames.len()).filter(|&index| demand.rests().all(|rest| rest != frames[index]));
        spare.min_by_key(|&index| gap(index)).map(|index| frames[index])
    }
}
