//! Reads a body into goals, deciding which run inline and spelling out the control constructs.

use super::{Callee, Comparison, Kinds, Linker, MAX_PREDICATE_ARITY, PredicateId};
use super::{is_system_module, prepare_body};
use crate::term::{Atom, Cell, Functor, Heap, OccursCheck, atoms};

pub struct Goal {
    pub action: Action,
    /// The heap address of the cell that holds the goal's text.
    pub slot: usize,
}

/// Marks and bags are new heap variables, so they get registers as any variable does.
pub enum Action {
    /// With `keeps_frame`, even a last call returns here, so that an error can name this goal.
    Call {
        predicate: PredicateId,
        arguments: Vec<Cell>,
        keeps_frame: bool,
    },
    Builtin {
        index: u16,
        module: Atom,
        arguments: Vec<Cell>,
    },
    Unify(Cell, Cell),
    Is(Cell, Cell),
    /// `arg/3` in its usual mode. As the test of a choice, it leaves other modes to the other branch.
    Argument([Cell; 3]),
    /// `functor/3`, likewise.
    Functor([Cell; 3]),
    Test(Test),
    Mark(Cell),
    MarkEntry(Cell),
    Cut(Cell),
    NeckCut,
    Fail,
    Either(Vec<Goal>, Vec<Goal>),
    /// An if-then-else whose condition is only tests, and so needs no choice point.
    Choose {
        tests: Vec<Goal>,
        then: Vec<Goal>,
        otherwise: Vec<Goal>,
    },
}

/// A goal that binds nothing and leaves no choice.
#[derive(Clone, Copy)]
pub enum Test {
    Compare(Comparison, Cell, Cell),
    Kind(Kinds, Cell),
    Identical(bool, Cell, Cell),
    Order(Comparison, Cell, Cell),
}

impl Goal {
    /// Calls `visit` on each term that the goal mentions, in nested goals too.
    pub fn each_term(&self, visit: &mut impl FnMut(Cell)) {
        match &self.action {
            Action::Call { arguments, .. } | Action::Builtin { arguments, .. } => {
                arguments.iter().copied().for_each(visit);
            }
            Action::Argument(terms) | Action::Functor(terms) => {
                terms.iter().copied().for_each(visit)
            }
            Action::Unify(left, right)
            | Action::Is(left, right)
            | Action::Test(
                Test::Compare(_, left, right)
                | Test::Identical(_, left, right)
                | Test::Order(_, left, right),
            ) => {
                visit(*left);
                visit(*right);
            }
            Action::Test(Test::Kind(_, term))
            | Action::Mark(term)
            | Action::MarkEntry(term)
            | Action::Cut(term) => visit(*term),
            Action::NeckCut | Action::Fail => {}
            Action::Either(first, second) => {
                first.iter().chain(second).for_each(|goal| goal.each_term(visit));
            }
            Action::Choose { tests, then, otherwise } => {
                tests.iter().chain(then).chain(otherwise).for_each(|goal| goal.each_term(visit));
            }
        }
    }
}

/// Reads the body held at `slot`.
pub fn read_body(heap: &mut Heap, slot: usize, module: Atom, linker: &mut dyn Linker) -> Vec<Goal> {
    let entry = heap.new_variable();
    let mut reader = Reader { heap, linker, entry, has_called: false, used_marks: Vec::new() };
    let mut goals = reader.goals(slot, Scope { module, cut: entry });
    if reader.used_marks.contains(&entry) {
        goals.insert(0, Goal { action: Action::MarkEntry(entry), slot });
    }
    goals
}

/// Under the occurs check, gives each repeated variable of a head a new one, and returns goals that
/// unify the two through `=/2`. The instructions that match a head then cannot make a cycle.
pub fn separate_repeats(
    heap: &mut Heap,
    head: Cell,
    slot: usize,
    linker: &mut dyn Linker,
) -> Vec<Goal> {
    let (mut places, mut pending) = (Vec::new(), vec![head]);
    while let Some(term) = pending.pop().filter(|_| heap.occurs_check != OccursCheck::Off) {
        places.extend(heap.slots(term).filter(|&place| heap.at(place).is_variable()));
        pending.extend(heap.arguments(term).filter(|argument| argument.is_compound()));
    }
    // A variable must keep the cell that it lives in.
    places.sort_by_cached_key(|&place| usize::from(heap.at(place).address() != place));
    let (mut seen, mut goals) = (rustc_hash::FxHashSet::default(), Vec::new());
    for place in places {
        let variable = heap.at(place);
        if !seen.insert(variable)
            && let Callee::Builtin(index) =
                linker.callee(atoms::SYSTEM, Functor::new(atoms::EQUALS, 2))
        {
            heap.cells[place] = Cell::variable(place);
            let arguments = vec![variable, Cell::variable(place)];
            goals.push(Goal {
                action: Action::Builtin { index, module: atoms::SYSTEM, arguments },
                slot,
            });
        }
    }
    goals
}

#[derive(Clone, Copy)]
struct Scope {
    module: Atom,
    /// The mark that `!` cuts back to.
    cut: Cell,
}

struct Reader<'a> {
    heap: &'a mut Heap,
    linker: &'a mut dyn Linker,
    /// The mark of the clause itself.
    entry: Cell,
    /// Whether the machine may have forgotten that mark by now.
    has_called: bool,
    used_marks: Vec<Cell>,
}

/// Reads one branch when its turn comes, since the order of reading decides `has_called`.
type Branch<'a, 'b> = &'b dyn Fn(&mut Reader<'a>) -> Vec<Goal>;

impl<'a> Reader<'a> {
    fn goals(&mut self, slot: usize, scope: Scope) -> Vec<Goal> {
        let term = self.heap.at(slot);
        let only = |action| vec![Goal { action, slot }];
        let Some(functor) = self.heap.functor(term) else { return self.call_term(slot, scope) };
        let (first, second) = (term.address() + 1, term.address() + 2);
        let fail = |_: &mut Self| only(Action::Fail);
        match (functor.name(), functor.arity()) {
            (atoms::COMMA, 2) => {
                let mut goals = self.goals(first, scope);
                goals.append(&mut self.goals(second, scope));
                goals
            }
            (atoms::CUT, 0) if scope.cut == self.entry && !self.has_called => only(Action::NeckCut),
            (atoms::CUT, 0) => {
                self.used_marks.push(scope.cut);
                only(Action::Cut(scope.cut))
            }
            (atoms::SEMICOLON | atoms::BAR, 2) => {
                self.disjunction(slot, first, scope, &|reader| reader.goals(second, scope))
            }
            (atoms::ARROW | atoms::SOFT_ARROW, 2) => self.disjunction(slot, slot, scope, &fail),
            (atoms::COLON, 2) => match self.heap.at(first).as_atom() {
                Some(module) if self.is_body(second) => {
                    self.goals(second, Scope { module, ..scope })
                }
                _ => self.call_term(slot, scope),
            },
            (_, arity) if arity > MAX_PREDICATE_ARITY => self.call_term(slot, scope),
            _ => self.plain_goal(slot, functor, scope),
        }
    }

    fn plain_goal(&mut self, slot: usize, functor: Functor, scope: Scope) -> Vec<Goal> {
        let arguments: Vec<Cell> = self.heap.arguments(self.heap.at(slot)).collect();
        let callee = self.linker.callee(scope.module, functor);
        if !matches!(callee, Callee::Own(_))
            && let Some(goals) = self.inline(slot, functor.name().text(), &arguments, scope)
        {
            return goals;
        }
        let is_quick =
            !matches!(callee, Callee::Own(_)) && self.heap.occurs_check == OccursCheck::Off;
        let quick = match (functor.name().text(), <[Cell; 3]>::try_from(&arguments[..])) {
            ("arg", Ok(terms)) if !self.heap.dialect.checks_strictly() => {
                Some(Action::Argument(terms))
            }
            ("functor", Ok(terms)) => Some(Action::Functor(terms)),
            _ => None,
        };
        let otherwise = vec![self.invoke(slot, callee, functor.name(), arguments, scope.module)];
        let Some(action) = quick.filter(|_| is_quick) else { return otherwise };
        let (tests, then) = (vec![Goal { action, slot }], Vec::new());
        vec![Goal { action: Action::Choose { tests, then, otherwise }, slot }]
    }

    fn invoke(
        &mut self,
        slot: usize,
        callee: Callee,
        name: Atom,
        arguments: Vec<Cell>,
        module: Atom,
    ) -> Goal {
        let action = match callee {
            Callee::Builtin(index) => Action::Builtin { index, module, arguments },
            Callee::Library(predicate) | Callee::Own(predicate) => {
                self.has_called = true;
                let keeps_frame = matches!(callee, Callee::Library(_))
                    && name != atoms::CALL
                    && !is_system_module(module);
                Action::Call { predicate, arguments, keeps_frame }
            }
        };
        Goal { action, slot }
    }

    fn system_goal(&mut self, slot: usize, name: &str, arguments: &[Cell]) -> Goal {
        let functor = Functor::named(name, arguments.len());
        let callee = self.linker.callee(atoms::SYSTEM, functor);
        self.invoke(slot, callee, functor.name(), arguments.to_vec(), atoms::SYSTEM)
    }

    /// Leaves a goal to `call/1`, because only the run can tell what it is.
    fn call_term(&mut self, slot: usize, scope: Scope) -> Vec<Goal> {
        let callee = self.linker.callee(scope.module, Functor::new(atoms::CALL, 1));
        vec![self.invoke(slot, callee, atoms::CALL, vec![self.heap.at(slot)], scope.module)]
    }

    fn is_body(&mut self, slot: usize) -> bool {
        prepare_body(self.heap, self.heap.at(slot)).is_ok()
    }

    /// The goals that stand for a system predicate, if it needs no call.
    fn inline(
        &mut self,
        slot: usize,
        name: &str,
        arguments: &[Cell],
        scope: Scope,
    ) -> Option<Vec<Goal>> {
        let only = |action| vec![Goal { action, slot }];
        let first = self.heap.at(slot).address() + 1;
        let succeed = |_: &mut Self| Vec::new();
        let fail = |_: &mut Self| only(Action::Fail);
        let first_goal = |reader: &mut Self| reader.opaque(first, scope);
        Some(match (name, arguments) {
            ("true", []) => Vec::new(),
            ("fail" | "false", []) => only(Action::Fail),
            ("=", _) if self.heap.occurs_check != OccursCheck::Off => return None,
            ("=", &[left, right]) => only(Action::Unify(left, right)),
            ("is", &[result, expression]) => only(Action::Is(result, expression)),
            ("==" | "\\==", &[left, right]) => {
                only(Action::Test(Test::Identical(name == "==", left, right)))
            }
            ("@<" | "@>" | "@=<" | "@>=", &[left, right]) => {
                only(Action::Test(Test::Order(Comparison::named(&name[1..])?, left, right)))
            }
            ("$mark", &[mark]) => only(Action::Mark(mark)),
            ("$cut", &[mark]) => only(Action::Cut(mark)),
            ("\\+" | "not", [_]) => self.if_then_else(slot, &first_goal, &fail, &succeed),
            ("once", [_]) => self.if_then_else(slot, &first_goal, &succeed, &fail),
            ("ignore", [_]) => self.if_then_else(slot, &first_goal, &succeed, &succeed),
            ("forall", [_, _]) => {
                let counterexample = |reader: &mut Self| {
                    let mut goals = first_goal(reader);
                    let check = |reader: &mut Self| reader.opaque(first + 1, scope);
                    goals.append(&mut reader.if_then_else(slot, &check, &fail, &succeed));
                    goals
                };
                self.if_then_else(slot, &counterexample, &fail, &succeed)
            }
            ("findall", &[template, _, list]) => {
                let bag = self.heap.new_variable();
                let open = self.system_goal(slot, "$open_bag", &[bag]);
                self.has_called = true;
                let mut fill = self.opaque(first + 1, scope);
                fill.push(self.system_goal(slot, "$add_to_bag", &[bag, template]));
                fill.push(Goal { action: Action::Fail, slot });
                let close = self.system_goal(slot, "$close_bag", &[bag, list, Cell::NIL]);
                vec![open, Goal { action: Action::Either(fill, vec![close]), slot }]
            }
            (_, &[left, right]) => {
                only(Action::Test(Test::Compare(Comparison::named(name)?, left, right)))
            }
            (_, &[term]) => only(Action::Test(Test::Kind(Kinds::named(name)?, term))),
            _ => return None,
        })
    }

    /// Reads a goal whose cuts are local to it.
    fn opaque(&mut self, slot: usize, scope: Scope) -> Vec<Goal> {
        if !self.is_body(slot) {
            return self.call_term(slot, scope);
        }
        let cut = self.heap.new_variable();
        let mut goals = self.goals(slot, Scope { cut, ..scope });
        if self.used_marks.contains(&cut) {
            goals.insert(0, Goal { action: Action::Mark(cut), slot });
        }
        goals
    }

    /// Reads `Left ; Right`, where `Left` may be `If -> Then` or `If *-> Then`.
    fn disjunction(
        &mut self,
        slot: usize,
        left: usize,
        scope: Scope,
        right: Branch<'a, '_>,
    ) -> Vec<Goal> {
        let term = self.heap.at(left);
        let condition = |reader: &mut Self| reader.opaque(term.address() + 1, scope);
        let then = |reader: &mut Self| reader.goals(term.address() + 2, scope);
        if self.heap.unwrap::<2>(term, atoms::ARROW).is_some() {
            return self.if_then_else(slot, &condition, &then, right);
        }
        self.has_called = true;
        let mut goals = Vec::new();
        let first = if self.heap.unwrap::<2>(term, atoms::SOFT_ARROW).is_some() {
            let mark = self.heap.new_variable();
            goals.push(Goal { action: Action::Mark(mark), slot });
            let mut first = condition(self);
            first.push(self.system_goal(slot, "$soft_cut", &[mark]));
            first.append(&mut then(self));
            first
        } else {
            self.goals(left, scope)
        };
        goals.push(Goal { action: Action::Either(first, right(self)), slot });
        goals
    }

    fn if_then_else(
        &mut self,
        slot: usize,
        condition: Branch<'a, '_>,
        then: Branch<'a, '_>,
        otherwise: Branch<'a, '_>,
    ) -> Vec<Goal> {
        let mut tests = condition(self);
        if tests.iter().all(|goal| matches!(goal.action, Action::Test(_))) {
            let (then, otherwise) = (then(self), otherwise(self));
            return vec![Goal { action: Action::Choose { tests, then, otherwise }, slot }];
        }
        self.has_called = true;
        let mark = self.heap.new_variable();
        tests.push(Goal { action: Action::Cut(mark), slot });
        tests.append(&mut then(self));
        let actions = [Action::Mark(mark), Action::Either(tests, otherwise(self))];
        actions.map(|action| Goal { action, slot }).into()
    }
}
