//! The predicates that a program may not replace. As in SWI-Prolog, they are those of the
//! ISO standard, `length/2` and a few more.

use crate::compile::is_control;
use crate::term::Functor;

/// Names with their protected arities, as digits.
const PROTECTED: &str = r"
    !/0 \+/1 :/2 =/2 \=/2 ==/2 \==/2 @</2 @>/2 @=</2 @>=/2 =../2 is/2 </2 >/2 =</2 >=/2 =:=/2 =\=/2
    abolish/1 acyclic_term/1 arg/3 asserta/1 assertz/1 at_end_of_stream/01 atom/1 atom_chars/2
    atom_codes/2 atom_concat/3 atom_length/2 atomic/1 bagof/3 call/12345678 callable/1 catch/3
    char_code/2 char_conversion/2 clause/2 close/12 compare/3 compound/1 copy_term/2
    current_char_conversion/2 current_input/1 current_op/3 current_output/1 current_predicate/1
    current_prolog_flag/2 discontiguous/1 dynamic/1 fail/0 false/0 findall/3 float/1
    flush_output/01 functor/3 get_byte/12 get_char/12 get_code/12 ground/1 halt/01
    initialization/1 integer/1 keysort/2 length/2 multifile/1 nl/01 nonvar/1 number/1
    number_chars/2 number_codes/2 numbervars/3 once/1 op/3 open/34 peek_byte/12 peek_char/12
    peek_code/12 phrase/23 predicate_property/2 put_byte/12 put_char/12 put_code/12 read/12
    read_term/23 repeat/0 retract/1 retractall/1 set_input/1 set_output/1 set_prolog_flag/2
    set_stream_position/2 setof/3 sort/2 stream_property/2 sub_atom/5 subsumes_term/2
    term_variables/2 throw/1 true/0 unify_with_occurs_check/2 var/1 write/12 write_canonical/12
    write_term/23 writeq/12
";

static ENTRIES: std::sync::LazyLock<rustc_hash::FxHashMap<&str, &str>> =
    std::sync::LazyLock::new(|| {
        PROTECTED.split_whitespace().filter_map(|entry| entry.rsplit_once('/')).collect()
    });

pub fn is_protected(functor: Functor) -> bool {
    let digit = char::from_digit(functor.arity() as u32, 10);
    let arities = ENTRIES.get(functor.name().text());
    is_control(functor)
        || arities.zip(digit).is_some_and(|(arities, digit)| arities.contains(digit))
}
