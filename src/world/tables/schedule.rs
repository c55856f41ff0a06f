//! The tables that are not complete yet, and which of them wait for which.
//!
//! A call that meets an incomplete table becomes a *consumer*: the rest of its clause is put aside,
//! to be run for each answer of that table. Tables that wait for each other form a *component*, and
//! complete together when no consumer has an answer left. They lie side by side on one stack, and
//! the oldest, the *leader*, runs the consumers of them all. This is the path-based way to find
//! strongly connected components.

use std::collections::VecDeque;

use super::answers::Answers;
use crate::term::{Cell, Record};

/// How many cells of new answers are gathered before they go in their table. A tight loop over
/// them lets the processor wait for several look-ups at once.
const BATCH_CELLS: usize = 128;
/// A consumer reads this many answers in a turn. The limits are checked only between turns.
const ANSWERS_IN_A_TURN: usize = 256;

/// An index into [`Schedule::tables`].
pub type Position = usize;

pub struct Table {
    pub call: Cell,
    pub answers: Answers,
    /// The call has no variables, so its first answer is its last.
    pub is_ground: bool,
    /// It is to be forgotten as soon as it is complete.
    pub is_abolished: bool,
    /// The table whose clause made the call.
    caller: Option<Position>,
    /// Its consumers that have had all the answers so far.
    idle: Vec<usize>,
}

pub struct Consumer {
    table: Position,
    /// The table whose clause this is the rest of.
    owner: Position,
    /// How far it has read the answers.
    position: usize,
    pub continuation: Record,
}

/// A call of a new table that has not returned yet. All that is newer than it goes if it is
/// abandoned, so it remembers how much there was before.
struct Evaluation {
    table: Position,
    choices: usize,
    consumers: usize,
    work: usize,
    /// How far it has come in [`Schedule::work`].
    next_work: usize,
    /// The consumer that it is running, once its own clauses are done.
    consumer: Option<usize>,
    /// The table whose clause it is running: its own, or the consumer's owner.
    producer: Position,
    /// What is left of the consumer's turn.
    answers_left: usize,
}

#[derive(Default)]
pub struct Schedule {
    pub tables: Vec<Table>,
    consumers: Vec<Consumer>,
    /// The consumers that have answers to read, first come first served.
    work: Vec<usize>,
    running: Vec<Evaluation>,
    leaders: Vec<Position>,
    /// Answers for the table whose clause is running. It is emptied before any other clause runs.
    batch: Vec<Cell>,
    pub bytes: usize,
}

impl Table {
    pub fn is_settled(&self) -> bool {
        self.is_ground && !self.answers.is_empty()
    }
}

impl Consumer {
    fn bytes(&self) -> usize {
        size_of::<Consumer>() + size_of_val(self.continuation.cells())
    }
}

impl Schedule {
    /// Starts to evaluate a new table, when the machine has this many choice points.
    pub fn begin(&mut self, call: Cell, answers: Answers, is_ground: bool, choices: usize) {
        self.add_batch();
        let (table, caller) = (self.tables.len(), self.producer());
        let (consumers, work) = (self.consumers.len(), self.work.len());
        let idle = Vec::new();
        self.tables.push(Table { call, answers, is_ground, is_abolished: false, caller, idle });
        self.running.push(Evaluation {
            table,
            choices,
            consumers,
            work,
            next_work: work,
            consumer: None,
            producer: table,
            answers_left: 0,
        });
        self.leaders.push(table);
        self.bytes += size_of::<(Table, Evaluation)>();
    }

    /// The table whose clause is running.
    #[inline]
    pub fn producer(&self) -> Option<Position> {
        Some(self.running.last()?.producer)
    }

    /// Gives an answer to the table whose clause is running, at once if `is_urgent`. Tells whether
    /// the table may have grown.
    #[inline(always)]
    pub fn add_answer(&mut self, row: &[Cell], is_urgent: bool) -> bool {
        row.iter().for_each(|&cell| self.batch.push(cell));
        let is_due = is_urgent || self.batch.len() >= BATCH_CELLS;
        if is_due {
            self.add_batch();
        }
        is_due
    }

    fn add_batch(&mut self) {
        let Some(table) = self.producer().filter(|_| !self.batch.is_empty()) else { return };
        let Table { answers, idle, .. } = &mut self.tables[table];
        let before = answers.bytes();
        if answers.put_all(&self.batch) {
            self.work.append(idle);
        }
        self.bytes += answers.bytes() - before;
        self.batch.clear();
    }

    /// Has the rest of the running clause wait for the answers of a table.
    pub fn add_consumer(&mut self, table: Position, continuation: Record) {
        let Some(owner) = self.producer() else { return };
        while self.leaders.pop_if(|leader| *leader > table).is_some() {}
        let consumer = Consumer { table, owner, position: 0, continuation };
        let Table { answers, idle, .. } = &mut self.tables[table];
        let queue = if answers.is_empty() { idle } else { &mut self.work };
        queue.push(self.consumers.len());
        self.bytes += consumer.bytes();
        self.consumers.push(consumer);
    }

    /// Turns the newest evaluation to its next consumer. One that no longer leads has none.
    pub fn turn_to_consumer(&mut self) -> bool {
        self.add_batch();
        let Some(evaluation) = self.running.last_mut() else { return false };
        let leads = self.leaders.last() == Some(&evaluation.table);
        evaluation.consumer = self.work.get(evaluation.next_work).copied().filter(|_| leads);
        if let Some(index) = evaluation.consumer {
            evaluation.next_work += 1;
            evaluation.producer = self.consumers[index].owner;
            evaluation.answers_left = ANSWERS_IN_A_TURN;
        }
        // Dropping what is done only once it is the larger part keeps each turn cheap.
        let (done, left) =
            (evaluation.next_work - evaluation.work, self.work.len() - evaluation.next_work);
        if done > left || done > 0 && !leads {
            self.work.drain(evaluation.work..evaluation.next_work);
            evaluation.next_work = evaluation.work;
        }
        evaluation.consumer.is_some()
    }

    pub fn continuation(&self) -> Option<&Record> {
        Some(&self.consumers[self.running.last()?.consumer?].continuation)
    }

    /// The next answer for the current consumer, or `None` at the end of its turn.
    #[inline(always)]
    pub fn next_answer(&mut self) -> Option<&[Cell]> {
        let index = self.running.last()?.consumer?;
        let Consumer { table, position, .. } = self.consumers[index];
        // A consumer that feeds itself one answer at a time would otherwise need a turn for each.
        if position == self.tables[table].answers.cells().len() {
            self.add_batch();
        }
        let evaluation = self.running.last_mut()?;
        let Consumer { table, owner, position, .. } = &mut self.consumers[index];
        if self.tables[*owner].is_settled() {
            return None;
        }
        let Table { answers, idle, .. } = &mut self.tables[*table];
        if !answers.seek(position) {
            idle.push(index);
        } else if evaluation.answers_left == 0 {
            self.work.push(index);
        } else {
            evaluation.answers_left -= 1;
            return Some(answers.take(position));
        }
        None
    }

    /// Ends the newest evaluation, and returns its table. If that leads a component, each table of
    /// the component is complete, and is handed over.
    pub fn end(&mut self, complete: impl FnMut(Table)) -> Option<Position> {
        let evaluation = self.running.pop()?;
        if self.leaders.last() == Some(&evaluation.table) {
            self.remove_since(&evaluation, complete);
        }
        Some(evaluation.table)
    }

    /// Whether an evaluation began with more choice points than this.
    pub fn has_evaluation_above(&self, choices: usize) -> bool {
        self.running.last().is_some_and(|evaluation| evaluation.choices > choices)
    }

    /// Gives up all such evaluations, and hands over their unfinished tables.
    pub fn abandon(&mut self, choices: usize, discard: impl FnMut(Table)) {
        let kept = self.running.partition_point(|evaluation| evaluation.choices <= choices);
        let Some(oldest) = self.running.drain(kept..).next() else { return };
        for consumer in &self.consumers[oldest.consumers..] {
            let idle = &mut self.tables[consumer.table].idle;
            idle.retain(|&index| index < oldest.consumers);
        }
        self.batch.clear();
        self.remove_since(&oldest, discard);
    }

    fn remove_since(&mut self, evaluation: &Evaluation, mut take: impl FnMut(Table)) {
        while self.leaders.pop_if(|leader| *leader >= evaluation.table).is_some() {}
        self.work.truncate(evaluation.work);
        for consumer in self.consumers.drain(evaluation.consumers..) {
            self.bytes -= consumer.bytes();
        }
        for table in self.tables.drain(evaluation.table..) {
            self.bytes -= size_of::<(Table, Evaluation)>() + table.answers.bytes();
            take(table);
        }
    }

    /// The shortest chain of calls from a table to the one whose clause is running, both included.
    pub fn chain_from(&self, start: Position) -> Vec<Position> {
        let mut callers = vec![Vec::new(); self.tables.len()];
        for (callers, table) in callers.iter_mut().zip(&self.tables) {
            callers.extend(table.caller);
        }
        self.consumers.iter().for_each(|consumer| callers[consumer.table].push(consumer.owner));
        // Searching backwards from the end leaves each table pointing the way forward.
        let end = self.producer().unwrap_or(start);
        let mut towards_end = vec![None; self.tables.len()];
        let mut pending = VecDeque::from([end]);
        while let Some(table) = pending.pop_front() {
            for &caller in &callers[table] {
                if caller != end && towards_end[caller].is_none() {
                    towards_end[caller] = Some(table);
                    pending.push_back(caller);
                }
            }
        }
        std::iter::successors(Some(start), |&table| towards_end[table]).collect()
    }
}
