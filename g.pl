:- prolog_load_context(module, A),
   assertz(in(A)).
