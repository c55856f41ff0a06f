//! Counts the memory in use, and decides when to collect and when it has run out.

use super::Machine;
use crate::term::{Atom, Cell, Error, Fallible, free_atoms};

/// The least that the heap grows between collections. It is small, to stay in the cache.
pub(super) const MIN_GROWTH_CELLS: usize = 1 << 18;
/// Likewise for atoms.
pub(super) const MIN_ATOM_GROWTH_BYTES: usize = 1 << 20;
/// What queries may still use once clauses and atoms alone have filled the memory.
const RESERVE_BYTES: usize = 8 << 20;
/// How much clauses and atoms may grow again after filling it, so that the prompt still works.
const SLACK_BYTES: usize = 256 << 10;

/// About what an instruction takes, and so does a step.
const CODE_BYTES: usize = 64;

/// Frames are numbered with 32 bits.
const MAX_WORKING_CELLS: usize = u32::MAX as usize / 2;

/// Enlarges a big area before it is full. Left alone it would double, and abort if the system said no.
fn grow_gently<T>(area: &mut Vec<T>) -> Fallible<()> {
    let step = area.len() / 8;
    if step < MIN_GROWTH_CELLS || area.capacity() - area.len() > step / 2 {
        return Ok(());
    }
    // Windows copies the whole area each time, where other systems move its pages.
    let step = if cfg!(windows) { area.len() } else { step };
    area.try_reserve_exact(step).map_err(|_| Error::Resource("memory"))
}

impl<W> Machine<W> {
    /// Counts bytes put outside the heap, so that a few large terms cannot slip past the limit.
    #[inline]
    pub fn note_stored(&mut self, bytes: usize) {
        self.limits.stored += bytes;
        if self.limits.stored > MIN_GROWTH_CELLS * size_of::<Cell>() {
            self.check_limits_soon();
        }
    }

    /// Makes the next call collect the heap's garbage.
    pub fn collect_soon(&mut self) {
        self.limits.collect_at = 0;
        self.check_limits_soon();
    }

    /// The bytes that count toward the memory limit.
    pub fn memory_used(&self) -> usize {
        self.working_memory() + self.lasting_memory()
    }

    fn working_memory(&self) -> usize {
        self.collectable_memory()
            + self.stack_top() * size_of::<Cell>()
            + size_of_val(self.stacks.choices.as_slice())
            + size_of_val(self.stacks.searches.as_slice())
            + self.stacks.bags.last().map_or(0, |bag| bag.total_bytes())
    }

    fn collectable_memory(&self) -> usize {
        size_of_val(self.heap.cells.as_slice()) + size_of_val(self.heap.trail.as_slice())
    }

    /// The part of the memory that backtracking does not give back.
    fn lasting_memory(&self) -> usize {
        self.database.bytes
            + Atom::table_bytes()
            + (self.code.instructions.len() + self.code.step_count.get()) * CODE_BYTES
    }

    /// How many bytes the stacks and the heap may hold.
    fn working_room(&self) -> usize {
        let cells = (self.limits.memory / size_of::<Cell>()).min(MAX_WORKING_CELLS);
        let limit = cells * size_of::<Cell>();
        limit.saturating_sub(self.lasting_memory()).max(RESERVE_BYTES.min(limit))
    }

    /// Refuses at once a term or text of `bytes` that could never fit. A built-in asks before
    /// it builds something whose size the user chose.
    pub fn reserve(&self, bytes: usize) -> Fallible<()> {
        let fits = bytes.saturating_add(self.lasting_memory())
            <= self.limits.memory.saturating_add(RESERVE_BYTES);
        if fits { Ok(()) } else { Err(Error::Resource("memory")) }
    }

    /// Also makes room for so many cells now, since growing later would abort if the system said no.
    pub fn reserve_heap(&mut self, count: usize) -> Fallible<()> {
        self.reserve(count.saturating_mul(size_of::<Cell>()))?;
        let cells = &mut self.heap.cells;
        cells
            .try_reserve(count)
            .or_else(|_| cells.try_reserve_exact(count))
            .or(Err(Error::Resource("memory")))
    }

    /// Refuses to copy a term if it and its copy could never fit.
    #[inline]
    pub fn reserve_copy(&self, term: Cell) -> Fallible<()> {
        self.reserve_parts(term, 2, |part| self.heap.slots(part).len())
    }

    /// Refuses to list a term's variables if the list, and the table that finds them, could never fit.
    #[inline]
    pub fn reserve_variables(&self, term: Cell) -> Fallible<()> {
        self.reserve_parts(term, 10, |part| part.is_variable().into())
    }

    /// Each thing that is counted takes so many `cells`. Only a huge heap can hold too many.
    #[inline]
    fn reserve_parts(
        &self,
        term: Cell,
        cells: usize,
        count: impl Fn(Cell) -> usize,
    ) -> Fallible<()> {
        let mut room = self.limits.memory / (cells * size_of::<Cell>());
        let is_too_large = self.heap.top() > room
            && self.heap.contains(term, |part| {
                room = room.saturating_sub(count(part));
                room == 0
            });
        if is_too_large { Err(Error::Resource("memory")) } else { Ok(()) }
    }

    /// Collects if it is time to, and raises an error if too much is still in use.
    pub(super) fn check_memory(&mut self, arity: usize) -> Fallible<()> {
        self.limits.stored = 0;
        let most_lasting = self.limits.memory.max(self.limits.lasting_at_overflow + SLACK_BYTES);
        if Atom::table_bytes() > self.limits.collect_atoms_at
            || self.lasting_memory() > most_lasting
        {
            self.collect_atoms(arity);
            if self.lasting_memory() > most_lasting {
                return Err(Error::Resource("memory"));
            }
        }
        self.grow_areas()?;
        // Forcing a collection of a large heap every few calls would never end.
        let is_forced =
            self.limits.forced_collection.is_some() && self.heap.top() + self.stack_top() < 20_000;
        let room = self.working_room();
        if !is_forced
            && self.working_memory() <= room
            && self.heap.top() + self.heap.trail.len() <= self.limits.collect_at
        {
            return Ok(());
        }
        // Going on with almost no room would mean collecting all the time.
        let most = room - room / 8;
        if self.working_memory() - self.collectable_memory() <= most {
            // Atoms are sought in all that is stored, which a long run can make large.
            if is_forced && self.inferences() < 50_000 {
                self.collect_atoms(arity)
            } else {
                self.collect_garbage(arity)
            }
            self.plan_next_collection();
        }
        if self.working_memory() > most { Err(Error::Resource("memory")) } else { Ok(()) }
    }

    /// The heap is collected first, since its garbage holds atoms too.
    fn collect_atoms(&mut self, arity: usize) {
        self.collect_garbage(arity);
        self.plan_next_collection();
        let areas =
            [&self.heap.cells, &self.stacks.cells[..self.stack_top()], &self.registers[..arity]];
        let bags = self.stacks.bags.iter().map(|bag| &bag.cells[..]);
        let overwritten = self.heap.trail.iter().map(|entry| entry.old);
        let woken = self.heap.woken.iter().map(|waking| waking.1);
        free_atoms(
            areas.into_iter().chain(bags).flatten().copied().chain(overwritten).chain(woken),
        );
        let kept = Atom::table_bytes();
        self.limits.collect_atoms_at =
            kept + MIN_ATOM_GROWTH_BYTES.max(kept + self.working_memory());
    }

    fn grow_areas(&mut self) -> Fallible<()> {
        grow_gently(&mut self.heap.cells)?;
        grow_gently(&mut self.heap.trail)?;
        grow_gently(&mut self.stacks.cells)?;
        grow_gently(&mut self.stacks.choices)?;
        self.stacks.bags.last_mut().map_or(Ok(()), |bag| grow_gently(&mut bag.cells))
    }

    /// The work of a collection grows with what is live, so the pause between them does too.
    fn plan_next_collection(&mut self) {
        let live = self.heap.top() + self.stack_top() + self.heap.trail.len();
        self.limits.collect_at =
            self.heap.top() + self.heap.trail.len() + MIN_GROWTH_CELLS.max(3 * live);
    }

    /// Gives memory back to the system after an overflow has been unwound.
    pub(super) fn release_memory(&mut self) {
        self.limits.lasting_at_overflow = self.lasting_memory();
        self.limits.collect_atoms_at = 0;
        self.drop_finished_searches();
        self.stacks.cells.truncate(self.stack_top());
        self.stacks.cells.shrink_to_fit();
        self.make_room(self.stack_top());
        self.heap.cells.shrink_to_fit();
        self.heap.trail.shrink_to_fit();
        self.stacks.choices.shrink_to_fit();
        self.stacks.searches.shrink_to_fit();
        self.plan_next_collection();
    }
}
