//! What tabled predicates remember: each call that has been made, and its answers.

mod answers;
mod index;
mod schedule;
mod terms;

use std::rc::Rc;

pub use answers::Answers;
use rustc_hash::FxHashMap;
pub use schedule::{Position, Schedule};
pub use terms::{Encoder, Refusal, Terms};

use super::Machine;
use crate::compile::{Address, PredicateId};
use crate::term::{Cell, Functor, Record};

#[derive(Default)]
pub struct Tables {
    /// What `table/1` was last told about a predicate. It holds while the predicate is redirected.
    pub declarations: FxHashMap<PredicateId, Record>,
    pub terms: Terms,
    pub encoder: Encoder,
    /// The table of each call, by the call's cell in `terms`.
    pub entries: FxHashMap<Cell, Entry>,
    pub schedule: Schedule,
    /// The calls that have more answers to give from complete tables, oldest first.
    pub readers: Vec<Reader>,
    /// What is known of the frames that resume at an address.
    pub frame_kinds: FxHashMap<Address, FrameKind>,
    /// What had filled the memory, if that is why tables were last abandoned.
    pub abandoned_growth: Option<Growth>,
    /// The memory of the complete tables' answers.
    complete_bytes: usize,
    /// How much of the machine's count of memory is for tables.
    counted_bytes: usize,
}

#[derive(Clone)]
pub enum Entry {
    /// The rows of its answers, end to end.
    Complete(Rc<[Cell]>),
    Incomplete(Position),
}

/// The state behind a choice point. A cut leaves it here, to be dropped when another passes by.
pub struct Reader {
    /// The index of the choice point.
    pub choice: usize,
    pub rows: Rc<[Cell]>,
    /// Where the next row starts.
    pub position: usize,
    /// The terms that the rows refer to, if the tables have been abolished since.
    pub old_terms: Option<Rc<Terms>>,
}

pub enum Growth {
    /// The answers of this call.
    Answers(Record),
    /// The calls of this predicate.
    Calls(Functor),
}

/// What it means for a consumer to have a frame between it and its table's clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameKind {
    Plain,
    /// A frame of `'$interpret'/3`, in which every integer is a cut's mark.
    Interpreter,
    Catch,
    /// The frame that gives a solution to the table. Older ones are not the consumer's.
    Producer,
    /// A frame of this negation or loop over solutions, which cannot wait for more.
    Barrier(Functor),
}

fn bytes_of(rows: &Rc<[Cell]>) -> usize {
    size_of_val(&**rows) + 2 * size_of::<usize>()
}

impl Tables {
    /// Ends the newest evaluation, and returns what its table now is.
    pub fn end_evaluation(&mut self) -> Option<Entry> {
        let Tables { entries, schedule, complete_bytes, .. } = self;
        let mut first = None;
        let position = schedule.end(|table| {
            let rows = table.answers.finish();
            first.get_or_insert_with(|| rows.clone());
            if table.is_abolished {
                entries.remove(&table.call);
            } else {
                *complete_bytes += bytes_of(&rows);
                entries.insert(table.call, Entry::Complete(rows));
            }
        })?;
        Some(first.map_or(Entry::Incomplete(position), Entry::Complete))
    }

    /// Forgets the table of a stored call. An incomplete one is first left to finish.
    pub fn abolish(&mut self, call: Cell) {
        match self.entries.get(&call) {
            Some(Entry::Complete(rows)) => {
                self.complete_bytes -= bytes_of(rows);
                self.entries.remove(&call);
            }
            Some(&Entry::Incomplete(position)) => {
                self.schedule.tables[position].is_abolished = true
            }
            None => {}
        }
    }

    /// Drops the readers whose choice points are gone, given how many there are now.
    #[inline]
    pub fn drop_finished_readers(&mut self, choices: usize) {
        while self.readers.pop_if(|reader| reader.choice >= choices).is_some() {}
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        let entries = self.entries.capacity() * size_of::<(Cell, Entry)>();
        entries + self.terms.bytes() + self.complete_bytes + self.schedule.bytes
    }
}

impl Machine {
    /// Makes the memory limit count the tables as they are now.
    #[inline]
    pub fn count_tables(&mut self) {
        let bytes = self.world.tables.bytes();
        let before = std::mem::replace(&mut self.world.tables.counted_bytes, bytes);
        self.database.bytes = self.database.bytes + bytes - before;
        self.note_stored(bytes.saturating_sub(before));
    }

    pub fn abolish_all_tables(&mut self) {
        let tables = &mut self.world.tables;
        tables.entries.retain(|_, entry| matches!(entry, Entry::Incomplete(_)));
        tables.schedule.tables.iter_mut().for_each(|table| table.is_abolished = true);
        tables.complete_bytes = 0;
        self.release_table_terms();
    }

    /// Tables share their terms, so those are freed only when the last table has gone.
    pub fn release_table_terms(&mut self) {
        let choices = self.choice_count();
        let tables = &mut self.world.tables;
        tables.drop_finished_readers(choices);
        if tables.entries.is_empty() {
            let terms = Rc::new(std::mem::take(&mut tables.terms));
            for reader in &mut tables.readers {
                reader.old_terms.get_or_insert_with(|| terms.clone());
            }
            tables.entries.shrink_to_fit();
            tables.schedule = Schedule::default();
        }
        self.count_tables();
    }
}
