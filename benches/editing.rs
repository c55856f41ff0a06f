//! How long the language server takes, from a change in a file of 2,000 lines to its diagnostics.
//!
//!     cargo bench --bench editing

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/lsp/client.rs"]
mod client;

use std::time::{Duration, Instant};

use client::Client;
use serde_json::json;

const TARGET: Duration = Duration::from_millis(50);
const LINES: usize = 2000;
const ROUNDS: usize = 10;
/// Each key press of this is one change, and most of them leave a syntax error.
const TYPED: &str = "extra(X) :- total_1(X, 0, _).";
/// Twenty lines, in which `#` stands for a number.
const PART: &str = "\
%!  total_#(+Items, +Start, -Total) is det.
%
%   Adds up the prices of the items, as the café does.
total_#([], Total, Total).
total_#([Item|Items], Start, Total) :-
    price_#(Item, Price),
    Next is Start + Price * 2,
    total_#(Items, Next, Total).
price_#(tea, 3).
price_#('café au lait', 4).
report_#(Limit) :-
    findall(Item, ( price_#(Item, Price), Price < Limit ), Items),
    (   Items == []
    ->  format(\"Nothing is under ~d.~n\", [Limit])
    ;   total_#(Items, 0, Total),
        phrase(order_#(Items), Words),
        forall(member(Word, [Total|Words]), writeln(Word))
    ).
order_#([]) --> [].
order_#([Item|Items]) --> [a, Item], order_#(Items).
";

fn main() {
    let parts = 0..LINES / PART.lines().count();
    let text: String = parts.map(|part| PART.replace('#', &part.to_string())).collect();
    assert_eq!(text.lines().count(), LINES);
    let mut client = Client::editing(&text);
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        client.change("a.pl", &text.replacen("%!  total_50", "\n%!  total_50", 1));
        assert!(client.diagnostics("a.pl").is_empty());
        let mut counts = Vec::new();
        for (column, key) in TYPED.chars().enumerate() {
            let at = json!({"line": LINES / 2, "character": column});
            let start = Instant::now();
            client.send_changes("a.pl", json!([{"range": {"start": at, "end": at}, "text": key}]));
            let news = client.receive();
            times.push(start.elapsed());
            counts.push(news["params"]["diagnostics"].as_array().unwrap().len());
        }
        assert!(counts.pop() == Some(0) && !counts.contains(&0), "the diagnostics are wrong");
    }
    times.sort();
    let [median, most, worst] = [50, 95, 100].map(|part| times[(times.len() - 1) * part / 100]);
    println!(
        "{} changes: median {median:.1?}, 95% within {most:.1?}, worst {worst:.1?}",
        times.len()
    );
    assert!(most <= TARGET, "the target is {TARGET:?}");
}
