import noughts from '../../../src/prolog/games/noughts.pl?raw';
import cards from '../../../src/prolog/games/tarologic.pl?raw';
import family from '../../examples/family.pl?raw';
import grammar from '../../examples/grammar.pl?raw';
import graph from '../../examples/graph.pl?raw';
import puzzle from '../../examples/puzzle.pl?raw';

export interface Example {
  title: string;
  name: string;
  text: string;
  about: string;
  queries: string[];
}

export const FIRST_EXAMPLE: Example = {
  title: 'The cards',
  name: 'tarologic.pl',
  text: cards,
  about:
    'This is Prolog, running in your browser. The program is a card game: type a stack of cards to score it, ' +
    'ask which stacks there are, or play. Pick a query below, or type your own.',
  queries: ['[card(king, hearts),card(4,spades)]', 'value(Stack, P).', 'game(john,paul).'],
};

export const EXAMPLES: Example[] = [
  FIRST_EXAMPLE,
  {
    title: 'Noughts and crosses',
    name: 'noughts.pl',
    text: noughts,
    about: 'Play against the computer. Type each move as a number and a full stop.',
    queries: ['play(Result).', 'play(Result, [level(perfect)]).'],
  },
  {
    title: 'A family tree',
    name: 'family.pl',
    text: family,
    about:
      'Facts and rules. Ask a question, and then press Why? or Search tree to see how it was answered.',
    queries: [
      'grandparent(ada, Who).',
      'why(ancestor(ada, finn)).',
      'search_tree(grandparent(ada, Who)).',
    ],
  },
  {
    title: 'A grammar',
    name: 'grammar.pl',
    text: grammar,
    about: 'The same rules check a sentence, give its structure, and make up new ones.',
    queries: ['phrase(sentence(Tree), [the,cat,sees,the,dogs]).', 'phrase(sentence(_), Words).'],
  },
  {
    title: 'A constraint puzzle',
    name: 'puzzle.pl',
    text: puzzle,
    about: 'State what must hold, and the solver finds the numbers.',
    queries: ['puzzle(Sum).', 'queens(8, Rows).', 'X #> 3, X #< 8.'],
  },
  {
    title: 'A tabled graph',
    name: 'graph.pl',
    text: graph,
    about:
      'The roads run in circles, and the rules are left-recursive. With tabling, every query still ends.',
    queries: ['reaches(york, Town).', 'distance(york, Town, Miles).'],
  },
];
