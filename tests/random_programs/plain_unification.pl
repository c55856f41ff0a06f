:- set_prolog_flag(optimise_unify, false).
