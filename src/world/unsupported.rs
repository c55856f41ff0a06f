//! The features and the predicates of SWI-Prolog that are left out.

use crate::term::Functor;

/// Each feature that programs ask for and do not get, with its libraries, and then its
/// directives, predicates and operators.
#[rustfmt::skip]
const UNSUPPORTED: &[(&str, &str, &str)] = &[
    ("other systems' constraint libraries", "bounds clp/bounds clpz ic fd", "#:: fd_domain fd_labeling fd_all_different"),
    ("CLP(R), CLP(Q) or CLP(B)", "clpr clpq clpb clp/clpr clp/clpq clp/clpb simplex", ""),
    ("well-founded semantics", "wfs", "call_delays call_residual_program delays_residual_program"),
    ("CHR", "chr", "chr_constraint chr_type chr_option"),
    ("dicts", "dicts", "get_dict put_dict del_dict dict_pairs dict_create is_dict dict_keys"),
    ("threads", "thread_pool", "thread_create thread_join thread_self thread_signal thread_send_message thread_get_message thread_initialization message_queue_create mutex_create mutex_lock with_mutex first_solution"),
    ("engines", "", "engine_create engine_next engine_destroy engine_yield"),
    ("sockets", "socket", "tcp_socket tcp_connect udp_socket http_server http_open http_handler"),
    ("transparent predicates", "", "module_transparent"),
    ("graphics", "pce", "pce_begin_class"),
    ("running other programs", "shell process", "shell process_create"),
    ("foreign code", "shlib", "use_foreign_library load_foreign_library"),
];

/// The other predicates in SWI-Prolog's manual that a program might call, each with its arities.
const MISSING: &str = include_str!("missing_predicates.txt");

fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

pub fn unsupported_library(name: &str) -> Option<&'static str> {
    let name = if name.starts_with("http/") { "socket" } else { name };
    UNSUPPORTED.iter().find(|row| lists(row.1, name)).map(|row| row.0)
}

/// The unsupported feature that a directive, a predicate or an operator of this name belongs to.
pub fn unsupported_feature(name: &str) -> Option<&'static str> {
    UNSUPPORTED.iter().find(|row| lists(row.2, name)).map(|row| row.0)
}

/// Whether SWI-Prolog has a predicate. It is asked only about those that are not defined here.
pub fn is_in_swi_prolog(functor: Functor) -> bool {
    let digit = char::from_digit(functor.arity() as u32, 10);
    let mut entries = MISSING.split_whitespace().filter_map(|entry| entry.split_once('/'));
    entries.any(|(name, arities)| {
        name == functor.name().text() && digit.is_some_and(|digit| arities.contains(digit))
    })
}
