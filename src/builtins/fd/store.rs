//! Where a constrained variable keeps its domain and its propagators, and how they change.
//!
//! All of it is ordinary heap terms, so backtracking, copying and collecting need nothing new.
//! The variable's attribute is a *state*, `'$clpfd'(Min, Max, Holes, OnValue, OnBounds, OnDomain)`:
//!
//! - `Min` and `Max` are integers, or `[]` for no bound.
//! - `Holes` is a bit mask counted from `Min`, if the domain fits in one. Otherwise it is `[]`,
//!   or a structure that holds the last value before each gap and the first value after it.
//! - The three lists hold the propagators that each [`Event`] wakes.
//!
//! A state is copied on its first change after a choice point, and then changed in place.

use super::int::Int;
use crate::builtins::data::attributes::{links, relink};
use crate::term::{Atom, Cell, Error, Fallible, Functor, Heap, Tag};
use crate::world::{Agenda, Machine};

/// The cells of a state, with its header.
const STATE_CELLS: usize = 7;

/// So few are always moved to the older variable when two are joined.
const FEW_WATCHERS: usize = 64;

/// The constraints cannot hold, or the store has an error to raise.
pub struct Failed;

pub type Narrowed<T = ()> = Result<T, Failed>;

pub fn require(condition: bool) -> Narrowed {
    if condition { Ok(()) } else { Err(Failed) }
}

/// What happened to a domain, as the position in a state of those who wait for it. Each event
/// implies the later ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Value = 4,
    Bounds = 5,
    Domain = 6,
}

impl Event {
    pub const ALL: [Event; 3] = [Event::Value, Event::Bounds, Event::Domain];
}

/// An unbound variable that has a state.
#[derive(Clone, Copy)]
pub struct Place {
    pub variable: Cell,
    /// The address of the cell that points to the state.
    slot: usize,
    pub state: usize,
    pub min: Cell,
    pub max: Cell,
    pub holes: Cell,
}

/// The machine, for as long as one built-in works on constraints.
///
/// Methods take variables and integers that need not be dereferenced. Several variables can be
/// bound before any is checked, so a term of another type can turn up: it reads as an unknown
/// integer, and narrowing it raises the type error.
pub struct Store<'m> {
    pub machine: &'m mut Machine,
    pub agenda: Box<Agenda>,
    /// The name of the attribute, of states and of propagators.
    pub name: Atom,
    error: Option<Error>,
}

impl Store<'_> {
    /// Runs `action`, and then every propagator that it woke.
    #[inline]
    pub fn solve(
        machine: &mut Machine,
        action: impl FnOnce(&mut Store) -> Narrowed,
    ) -> Fallible<bool> {
        let agenda = machine.world.agenda.take().unwrap_or_else(|| Agenda::new("$clpfd"));
        let mut store = Store { machine, name: agenda.attribute, agenda, error: None };
        let holds = action(&mut store).and_then(|()| store.propagate()).is_ok();
        store.clear_agenda();
        store.machine.world.agenda = Some(store.agenda);
        store.error.map_or(Ok(holds), Err)
    }

    /// Keeps an error to be raised once propagation has been abandoned.
    pub fn checked<T>(&mut self, result: Fallible<T>) -> Narrowed<T> {
        result.map_err(|error| {
            self.error = Some(error);
            Failed
        })
    }

    #[inline(always)]
    pub fn heap(&self) -> &Heap {
        &self.machine.heap
    }

    #[inline(always)]
    pub fn deref(&self, term: Cell) -> Cell {
        self.machine.heap.deref(term)
    }

    pub fn unify(&mut self, left: Cell, right: Cell) -> Narrowed {
        require(self.machine.heap.unify(left, right))
    }

    pub fn integer(&mut self, value: &Int) -> Cell {
        value.term(&mut self.machine.heap)
    }

    /// The value of a term that is an integer by now.
    #[inline]
    pub fn value(&self, term: Cell) -> Option<Int> {
        Int::read(self.heap(), self.deref(term))
    }

    /// The place of a dereferenced term.
    #[inline(always)]
    pub fn place(&self, variable: Cell) -> Option<Place> {
        if !variable.is(Tag::Attributed) {
            return None;
        }
        let cells = &self.heap().cells;
        let mut link = cells[variable.address() + 1].address();
        if cells[link + 1] != Cell::atom(self.name) {
            link = self.own_link(variable)?.address();
        }
        let state = Some(cells[link + 2]).filter(|state| state.is_pointer())?.address();
        let &[header, min, max, holes] = cells.get(state..state.wrapping_add(4))? else {
            return None;
        };
        let is_state = header == Functor::new(self.name, STATE_CELLS - 1).cell();
        is_state.then_some(Place { variable, slot: link + 2, state, min, max, holes })
    }

    #[cold]
    fn own_link(&self, variable: Cell) -> Option<Cell> {
        let heap = self.heap();
        links(heap, variable).find(|&link| heap.argument(link, 0) == Cell::atom(self.name))
    }

    /// Checks that a term is an integer or a variable, and gives a variable a state.
    pub fn admit(&mut self, term: Cell) -> Narrowed<Cell> {
        let term = self.deref(term);
        if !term.is_variable() {
            let is_integer = self.heap().kind(term) == crate::term::Kind::Integer;
            return if is_integer {
                Ok(term)
            } else {
                self.checked(Err(Error::Type("integer", term)))
            };
        }
        if self.place(term).is_none() {
            let heap = &mut self.machine.heap;
            let state = heap.compound(self.name, &[Cell::NIL; STATE_CELLS - 1]);
            let link = heap.compound(self.agenda.link, &[Cell::atom(self.name), state, Cell::NIL]);
            let forged = self.own_link(term);
            relink(self.machine, term, forged, link);
        }
        Ok(self.deref(term))
    }

    pub fn new_variable(&mut self) -> Narrowed<Cell> {
        let variable = self.machine.heap.new_variable();
        self.admit(variable)
    }

    /// The address of a copy of the state that backtracking will discard.
    #[inline(always)]
    fn writable(&mut self, place: &Place) -> usize {
        let heap = &mut self.machine.heap;
        if place.state >= heap.boundary {
            return place.state;
        }
        let copy = heap.top();
        let old = &heap.cells[place.state..place.state + STATE_CELLS];
        let old: [Cell; STATE_CELLS] = std::array::from_fn(|index| old[index]);
        heap.cells.extend_from_slice(&old);
        heap.assign(place.slot, Cell::pointer(Tag::Structure, copy));
        copy
    }

    #[inline(always)]
    pub fn watchers(&self, state: usize, event: Event) -> Cell {
        self.heap().cells[state + event as usize]
    }

    /// Has a propagator woken by an event, if the term is a variable with a state.
    pub fn watch(&mut self, term: Cell, event: Event, propagator: Cell) {
        if let Some(place) = self.place(self.deref(term)) {
            let slot = self.writable(&place) + event as usize;
            let heap = &mut self.machine.heap;
            heap.cells[slot] = heap.cons(propagator, heap.cells[slot]);
        }
    }

    /// Records a smaller domain of more than one value.
    #[inline(always)]
    pub fn write(&mut self, place: &Place, [min, max, holes]: [Cell; 3]) {
        let state = self.writable(place);
        self.machine.heap.cells[state + 1..state + 4].copy_from_slice(&[min, max, holes]);
    }

    /// Wakes those who wait for a change that leaves more than one value.
    #[inline(always)]
    pub fn announce(&mut self, state: usize, moves_bound: bool) {
        if moves_bound {
            self.wake(self.watchers(state, Event::Bounds));
        }
        self.wake(self.watchers(state, Event::Domain));
    }

    #[inline(always)]
    fn announce_value(&mut self, state: usize, value: Cell) {
        let watchers = self.watchers(state, Event::Value);
        if watchers != Cell::NIL {
            self.agenda.fixed.push((watchers, value));
        }
        self.announce(state, true);
    }

    /// Binds a variable. Only its other attributes, such as those of `freeze/2`, are left to the
    /// machine to wake.
    #[inline(always)]
    fn bind(&mut self, place: &Place, value: Cell) {
        let (heap, address) = (&mut self.machine.heap, place.variable.address());
        let is_first = heap.cells[address + 1].address() + 2 == place.slot;
        if is_first && heap.cells[place.slot + 1] == Cell::NIL {
            heap.assign(address, value);
        } else {
            let own = self.own_link(place.variable);
            relink(self.machine, place.variable, own, Cell::NIL);
            self.machine.heap.bind(self.deref(place.variable), value);
        }
    }

    /// Binds a variable to the one value that is left in its domain.
    pub fn settle(&mut self, place: &Place, value: Cell) {
        self.bind(place, value);
        self.announce_value(place.state, value);
    }

    /// Makes two terms equal.
    pub fn alias(&mut self, left: Cell, right: Cell) -> Narrowed {
        let left = self.admit(left)?;
        let right = self.admit(right)?;
        let (gone, kept) = match (left.is_variable(), right.is_variable()) {
            _ if left == right => return Ok(()),
            (true, true) => self.machine.heap.prepare_join(left, right),
            (true, false) => (left, right),
            (false, _) => (right, left),
        };
        let Some(gone) = self.place(gone) else { return self.unify(left, right) };
        self.bind(&gone, kept);
        self.hand_over(gone.state, kept)
    }

    /// Passes the state of a variable that has been bound on to what it was bound to.
    pub fn hand_over(&mut self, mut state: usize, heir: Cell) -> Narrowed {
        let heir = self.admit(heir)?;
        // Whatever relates two variables watches both, so either state can be the one to move.
        if let Some(place) = self.place(heir)
            && self.is_much_busier(state, place.state)
        {
            self.machine.heap.assign(place.slot, Cell::pointer(Tag::Structure, state));
            state = place.state;
        }
        let fields = &self.heap().cells[state + 1..];
        let domain = self.decode([fields[0], fields[1], fields[2]]);
        if let Some(value) = self.value(heir) {
            self.announce_value(state, heir);
            return require(domain.contains(&value));
        }
        for event in Event::ALL {
            let watchers = self.heap().list_items(self.watchers(state, event)).0;
            for propagator in watchers.into_iter().rev() {
                self.watch(heir, event, propagator);
                // A propagator that relates the two variables is among these, and must look again.
                self.enqueue(propagator);
            }
        }
        self.restrict(heir, &domain)
    }

    /// Whether one state has far more watchers than another. Takes time in proportion to the fewer.
    fn is_much_busier(&self, state: usize, other: usize) -> bool {
        let links = |state| {
            let tail = |&list: &Cell| Some(self.heap().as_cons(list)?.1);
            let links = move |event| std::iter::successors(Some(self.watchers(state, event)), tail);
            Event::ALL.into_iter().flat_map(links)
        };
        let (mut own, mut others) = (links(state).skip(FEW_WATCHERS), links(other));
        own.any(|_| others.next().is_none())
    }

    /// The address of a state, given the value of an attribute.
    pub fn as_state(&self, attribute: Cell) -> Option<usize> {
        self.heap().unwrap::<{ STATE_CELLS - 1 }>(attribute, self.name).map(|_| attribute.address())
    }
}
