//! Compares tabling with a bottom-up fixpoint, on random Datalog programs with stratified negation.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::time::Duration;

use assert_cmd::Command;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const PROGRAMS: u64 = 120;
const CONSTANTS: usize = 4;
const VARIABLES: usize = 3;
/// All have two arguments. Each stratum is a run of them.
const PREDICATES: usize = 6;
const PER_STRATUM: usize = 3;

/// Ways to call `GOAL` that do not change its answers.
const DISGUISES: &[&str] = &[
    "GOAL",
    "GOAL",
    "GOAL",
    "call(GOAL)",
    "through(GOAL)",
    "call((true, GOAL, true))",
    "( fail ; GOAL )",
    "( yes -> GOAL ; fail )",
    "( GOAL *-> yes )",
    "( GOAL, ( member(_, [1, 2]) -> true ) )",
    "maplist(call, [true, GOAL, true])",
    "catch(GOAL, never, true)",
    "phrase(({GOAL}, [x]), [x])",
    "wide(GOAL)",
];

/// A query is sometimes broken off by an exception first, which must leave no trace in the tables.
const HELPERS: &str = "
:- style_check(-singleton), style_check(-discontiguous).
yes.
through(Goal) :- yes, call(Goal), yes.
wide(Goal) :- T = t(A,B,C,D,E,F,G,H,I,J,K,L), yes, Goal, T == t(A,B,C,D,E,F,G,H,I,J,K,L).
fuse :- flag(fuse, N, N - 1), ( N =:= 1 -> throw(blown) ; true ).
show(Goal, Fuse) :-
    flag(fuse, _, Fuse), catch(ignore(Goal), blown, true), fail ;
    flag(fuse, _, 0), findall(X-Y, ( Goal, Goal =.. [_, X, Y] ), Pairs), msort(Pairs, Sorted),
    print(Sorted), nl.
";

#[derive(Clone, Copy)]
enum Argument {
    Constant(usize),
    Variable(usize),
}

#[derive(Clone, Copy)]
struct Literal {
    predicate: usize,
    arguments: [Argument; 2],
}

type Fact = (usize, [usize; 2]);

struct Rule {
    head: Literal,
    positive: Vec<Literal>,
    negative: Option<Literal>,
}

impl Literal {
    fn random(random: &mut Random, predicate: usize, choices: &[Argument]) -> Literal {
        let arguments = [(); 2].map(|()| match choices.choose(random) {
            Some(&choice) if random.random_bool(0.85) => choice,
            _ => Argument::Constant(random.random_range(0..CONSTANTS)),
        });
        Literal { predicate, arguments }
    }

    fn under(self, values: &[usize]) -> Fact {
        let value = |argument| match argument {
            Argument::Constant(constant) => constant,
            Argument::Variable(variable) => values[variable],
        };
        (self.predicate, self.arguments.map(value))
    }

    fn text(self, program: u64) -> String {
        let [first, second] = self.arguments.map(|argument| match argument {
            Argument::Constant(constant) => constant.to_string(),
            Argument::Variable(variable) => format!("V{variable}"),
        });
        format!("p{program}_{}({first}, {second})", self.predicate)
    }
}

impl Rule {
    fn random(random: &mut Random) -> Rule {
        let predicate = random.random_range(0..PREDICATES);
        let stratum_start = predicate / PER_STRATUM * PER_STRATUM;
        let variables: Vec<_> = (0..VARIABLES).map(Argument::Variable).collect();
        let positive: Vec<Literal> = (0..random.random_range(0..4))
            .map(|_| {
                let callee = random.random_range(0..stratum_start + PER_STRATUM);
                Literal::random(random, callee, &variables)
            })
            .collect();
        let bound: Vec<_> = positive.iter().flat_map(|literal| literal.arguments).collect();
        let negative = (stratum_start > 0 && random.random_bool(0.4)).then(|| {
            let callee = random.random_range(0..stratum_start);
            Literal::random(random, callee, &bound)
        });
        Rule { head: Literal::random(random, predicate, &bound), positive, negative }
    }

    fn text(&self, program: u64, random: &mut Random) -> String {
        let mut goals = vec!["true".to_string()];
        for literal in &self.positive {
            goals.push(DISGUISES.choose(random).unwrap().replace("GOAL", &literal.text(program)));
        }
        let negation = ["\\+", "tnot"].choose(random).unwrap();
        goals.extend(self.negative.map(|literal| format!("{negation}({})", literal.text(program))));
        format!("{} :- {}, fuse.\n", self.head.text(program), goals.join(", "))
    }
}

fn assignments() -> impl Iterator<Item = [usize; VARIABLES]> {
    let digit = |number: usize, place| number / CONSTANTS.pow(place as u32) % CONSTANTS;
    (0..CONSTANTS.pow(VARIABLES as u32))
        .map(move |number| std::array::from_fn(|at| digit(number, at)))
}

fn fixpoint(rules: &[Rule]) -> BTreeSet<Fact> {
    let mut facts = BTreeSet::new();
    for stratum in 0..PREDICATES / PER_STRATUM {
        let mut known = None;
        while known.replace(facts.len()) != Some(facts.len()) {
            for rule in rules.iter().filter(|rule| rule.head.predicate / PER_STRATUM == stratum) {
                for values in assignments() {
                    let holds = |literal: &Literal| facts.contains(&literal.under(&values));
                    if rule.positive.iter().all(holds) && !rule.negative.iter().any(holds) {
                        facts.insert(rule.head.under(&values));
                    }
                }
            }
        }
    }
    facts
}

/// A program's text, whose directives print the answers to some queries, and what they should be.
fn case(program: u64) -> (String, Vec<String>) {
    let random = &mut Random::seed_from_u64(program);
    let rules: Vec<Rule> = (0..random.random_range(15..35)).map(|_| Rule::random(random)).collect();
    let mut text = String::new();
    for predicate in 0..PREDICATES {
        writeln!(text, ":- table p{program}_{predicate}/2.\np{program}_{predicate}(_, _) :- fail.")
            .unwrap();
    }
    text.extend(rules.iter().map(|rule| rule.text(program, random)));
    let facts = fixpoint(&rules);
    let query = |_| {
        let predicate = random.random_range(0..PREDICATES);
        let choices = [Argument::Variable(0), Argument::Variable(1), Argument::Constant(0)];
        let query = Literal::random(random, predicate, &choices);
        writeln!(text, ":- show({}, {}).", query.text(program), random.random_range(0..30))
            .unwrap();
        let instances: BTreeSet<Fact> = assignments().map(|values| query.under(&values)).collect();
        let pairs: Vec<_> =
            instances.intersection(&facts).map(|(_, [x, y])| format!("{x}-{y}")).collect();
        format!("[{}]", pairs.join(","))
    };
    let expected = (0..8).map(query).collect();
    (text, expected)
}

#[test]
fn answers_are_those_of_the_fixpoint() {
    let cases: Vec<_> = (0..PROGRAMS).map(case).collect();
    let folder = tempfile::tempdir().unwrap();
    let texts: String = cases.iter().map(|(text, _)| text.as_str()).collect();
    std::fs::write(folder.path().join("all.pl"), format!("{HELPERS}{texts}")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    command.args(["-g", "halt", "all.pl"]).current_dir(&folder).timeout(Duration::from_secs(300));
    let output = command.output().unwrap();
    let [printed, messages] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let mut lines = printed.lines();
    for (text, expected) in &cases {
        let got: Vec<&str> = lines.by_ref().take(expected.len()).collect();
        assert_eq!(got, *expected, "{text}\n{messages}");
    }
    let answers = cases.iter().flat_map(|(_, expected)| expected);
    assert!(
        answers.filter(|list| list.contains(',')).count() > PROGRAMS as usize,
        "too few answers to tell"
    );
}
