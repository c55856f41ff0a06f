//! Lays a diagnostic out for people.

use std::rc::Rc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::diagnostic::{Diagnostic, Severity};
use crate::source::{Place, line_around};
use crate::syntax::Span;

/// How many bytes of a very long line are shown on each side of a place.
const CONTEXT: usize = 120;
/// Labels further apart than this many bytes are shown in snippets of their own.
const NEARBY: usize = 2000;

impl Diagnostic {
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(printable(&self.title)));
        let mut waiting: Vec<_> = self.labels.iter().enumerate().collect();
        // In part of a line, the renderer counts columns from the wrong start.
        let mut corrections = Vec::new();
        while let Some(&(_, (first, _))) = waiting.first() {
            let (shown, is_cut) = excerpt(first);
            if is_cut {
                let (line, column) = first.file.line_and_column(first.span.start);
                let counted = first.file.text[shown.start..first.span.start].chars().count() + 1;
                corrections.push([counted, column].map(|column| format!(":{line}:{column}")));
            }
            let shares_snippet = |other: &Place| {
                let is_near = other.span.start.abs_diff(first.span.start) < NEARBY;
                Rc::ptr_eq(&other.file, &first.file)
                    && (other.span == first.span || is_near && !is_cut && !excerpt(other).1)
            };
            let together = waiting.extract_if(.., |(_, label)| shares_snippet(&label.0));
            group = group.element(snippet(first, &Vec::from_iter(together)));
        }
        let group = group
            .elements(self.notes.iter().map(|note| Level::NOTE.message(printable(note))))
            .elements(self.helps.iter().map(|help| Level::HELP.message(printable(help))));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let correct = |text: String, [wrong, right]: &[String; 2]| text.replacen(wrong, right, 1);
        corrections.iter().fold(renderer.render(&[group]) + "\n", correct)
    }
}

/// The lines around `first` that hold these labels, which come with their index in the message.
fn snippet(
    first: &Place,
    labels: &[(usize, &(Place, String))],
) -> Snippet<'static, Annotation<'static>> {
    let shown =
        labels.iter().map(|(_, label)| excerpt(&label.0).0).fold(excerpt(first).0, |all, part| {
            Span { start: all.start.min(part.start), end: all.end.max(part.end) }
        });
    let (file, text) = (&first.file, &first.file.text);
    let within = |offset: usize| printable(&text[shown.start..offset]).len();
    let annotations = labels.iter().map(|(index, (place, label))| {
        let end = place.span.end.min(excerpt(place).0.end);
        let kind = if *index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let label = Some(printable(label)).filter(|label| !label.is_empty());
        kind.span(within(place.span.start)..within(end)).label(label)
    });
    Snippet::source(printable(shown.of(text)) + "\n")
        .line_start(file.line_at(shown.start))
        .path(Some(printable(&file.name)).filter(|name| !name.is_empty()))
        .annotations(annotations)
}

/// The first line of a place, or the part of it that is near, and whether it was cut.
fn excerpt(place: &Place) -> (Span, bool) {
    let (text, offset) = (&place.file.text, place.span.start);
    let line = line_around(text, offset);
    if line.end - line.start <= 4 * CONTEXT {
        return (line, false);
    }
    let start = text.floor_char_boundary(offset.saturating_sub(CONTEXT)).max(line.start);
    (Span { start, end: text.floor_char_boundary(offset + CONTEXT).min(line.end) }, true)
}

/// Replaces what a terminal would obey, or would not show.
pub fn printable(text: &str) -> String {
    let visible = |character: char| match character {
        '\n' | '\t' => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{feff}' | '\u{200b}'..='\u{200f}' => '\u{fffd}',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(visible).collect()
}
