//! Makes random programs that always end: a predicate only calls those numbered above it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const ARITIES: [usize; 5] = [3, 2, 6, 1, 2];

pub struct Program {
    /// Without full stops.
    pub clauses: Vec<String>,
    pub queries: Vec<String>,
}

pub fn program(seed: u64) -> Program {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let variables = *[3, 5, 16].choose(&mut random).unwrap();
    let mut generator = Generator { random, seed, variables, caller: 0 };
    let mut program = Program { clauses: Vec::new(), queries: Vec::new() };
    for (predicate, arity) in ARITIES.into_iter().enumerate() {
        generator.caller = predicate;
        for _ in 0..generator.random.random_range(1..5) {
            let head = generator.call(predicate);
            let goals: Vec<String> =
                (0..generator.random.random_range(0..4)).map(|_| generator.goal(3)).collect();
            program.clauses.push(if goals.is_empty() {
                head
            } else {
                format!("{head} :- {}", goals.join(", "))
            });
        }
        let open: Vec<String> = (0..arity).map(|index| format!("A{index}")).collect();
        program.queries.push(format!("p{seed}_{predicate}({})", open.join(", ")));
        program.queries.push(generator.call(predicate));
    }
    generator.caller = 0;
    program.queries.push(generator.goal(3));
    program
}

struct Generator {
    random: Xoshiro256PlusPlus,
    seed: u64,
    variables: usize,
    caller: usize,
}

impl Generator {
    /// Fills one of the templates: `V` is a variable, `T` a term, `E` an expression, `G` a goal.
    fn fill(&mut self, templates: &[&str], depth: usize) -> String {
        let template = *templates.choose(&mut self.random).unwrap();
        let part = |letter| match letter {
            'V' => format!("V{}", self.random.random_range(0..self.variables)),
            'T' => self.term(depth.min(2)),
            'E' => self.expression(depth.min(2)),
            'G' => self.goal(depth),
            _ => letter.to_string(),
        };
        template.chars().map(part).collect()
    }

    fn term(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.random_bool(0.7) {
            return self.fill(
                &["V", "V", "V", "V", "V", "V", "_", "a", "b", "0", "1", "2", "[]", "2.5", "\"s\""],
                0,
            );
        }
        self.fill(
            &["f(T)", "g(T, T)", "[T|T]", "[T, T]", "h(T, T, T)", "w(T, T, T, T, T, T, T)"],
            depth - 1,
        )
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.random_bool(0.5) {
            return self.fill(&["0", "1", "2", "3", "7", "1.5", "1152921504606846975"], 0);
        }
        self.fill(&["(E + E)", "(E - E)", "(E * E)", "abs(E)"], depth - 1)
    }

    fn call(&mut self, predicate: usize) -> String {
        let arguments: Vec<String> = (0..ARITIES[predicate]).map(|_| self.term(2)).collect();
        format!("p{}_{predicate}({})", self.seed, arguments.join(", "))
    }

    fn goal(&mut self, depth: usize) -> String {
        const SIMPLE: &[&str] = &[
            "!",
            "!",
            "true",
            "fail",
            "V = T",
            "V = T",
            "V = T",
            "T = T",
            "V \\= T",
            "V == T",
            "V \\== T",
            "var(V)",
            "nonvar(V)",
            "atom(V)",
            "V is E",
            "E < E",
            "E =\\= E",
            "member(V, [T, T])",
            "between(1, 2, V)",
            "copy_term(T, V)",
            "show(T)",
            "( V = b -> throw(T) ; true )",
            "( integer(N), N < 5 -> V is N * 2 + E ; V = N )",
        ];
        const COMPOUND: &[&str] = &[
            "(G, G)",
            "(G, G, G)",
            "(G ; G)",
            "(G ; G)",
            "(G -> G ; G)",
            "(G -> G ; G)",
            "(G -> G)",
            "(G *-> G ; G)",
            "\\+ (G)",
            "once(G)",
            "ignore(G)",
            "call(G)",
            // SWI-Prolog matches a catcher before it undoes bindings, so these share no variable.
            "catch(G, _, G)",
            "catch(G, f(_), G)",
            "catch(G, a, G)",
            "findall(T, G, V)",
            "forall(G, G)",
        ];
        match self.random.random_range(0..10) {
            0..4 if depth > 0 => self.fill(COMPOUND, depth - 1),
            4..6 if self.caller + 1 < ARITIES.len() => {
                let callee = self.random.random_range(self.caller + 1..ARITIES.len());
                self.call(callee)
            }
            _ => self.fill(SIMPLE, 2),
        }
    }
}
