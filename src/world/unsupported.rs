//! The features of SWI-Prolog that are left out.

/// Each feature that programs ask for and do not get, with the libraries, directives and
/// predicates that belong to it.
#[rustfmt::skip]
const UNSUPPORTED: &[(&str, &str)] = &[
    ("CLP(FD)", "clpfd clp/clpfd bounds clp/bounds clpz #= #\\= #< #> #=< #>= ins all_different all_distinct labeling fd_domain fd_labeling fd_all_different"),
    ("constraint solving", "clpr clpq clpb clp/clpr clp/clpq clp/clpb simplex"),
    ("well-founded semantics", "wfs call_delays call_residual_program delays_residual_program"),
    ("CHR", "chr chr_constraint chr_type chr_option"),
    ("dicts", "dicts get_dict put_dict del_dict dict_pairs dict_create is_dict"),
    ("threads", "thread_pool thread_create thread_join thread_self thread_send_message thread_get_message message_queue_create mutex_create with_mutex first_solution"),
    ("sockets", "socket tcp_socket tcp_connect udp_socket http_server http_open"),
    ("shell", "shell process process_create"),
];

/// The unsupported feature that a library, a directive or a predicate of this name belongs to.
pub fn unsupported_feature(name: &str) -> Option<&'static str> {
    let name = if name.starts_with("http/") { "socket" } else { name };
    UNSUPPORTED
        .iter()
        .find(|(_, names)| names.split(' ').any(|known| known == name))
        .map(|row| row.0)
}
