//! Draws a search tree as a picture. Each node and its edge are one group, `<g data-node="N">`.

use html_escape::encode_text;

use super::layout::{Layout, Placed, widest};
use crate::world::debugger::{NodeKind, SearchTree};

// In pixels. A column is a little wider than a character of any common fixed-width font.
const FONT_SIZE: f64 = 14.0;
const COLUMN: f64 = 8.6;
const LINE: f64 = 18.0;
const PADDING: f64 = 6.0;
const MARGIN: f64 = 24.0;
/// How far an edge slopes down before it runs straight, beside its label.
const SLOPE: f64 = 26.0;
const FONTS: &str = "DejaVu Sans Mono, Menlo, Consolas, monospace";
const EDGE_COLOUR: &str = "#57606a";
const LABEL_COLOUR: &str = "#0550ae";

impl NodeKind {
    /// The colours of its text and of its box, and the dashes of its lines.
    fn style(self) -> (&'static str, &'static str, &'static str) {
        match self {
            NodeKind::Goals => ("#1f2328", "#f6f8fa", "none"),
            NodeKind::Success => ("#116329", "#dafbe1", "none"),
            NodeKind::Failure => ("#a40e26", "#ffebe9", "none"),
            NodeKind::Error => ("#7d4e00", "#fff8c5", "none"),
            NodeKind::Pruned => ("#6e7781", "#ffffff", "5 4"),
            NodeKind::CutOff => ("#6e7781", "#ffffff", "2 3"),
        }
    }
}

fn text(lines: &[String], x: f64, top: f64, anchor: &str, colour: &str) -> String {
    let line = |(index, line): (usize, &String)| {
        let y = top + index as f64 * LINE + FONT_SIZE - 0.5;
        let line = encode_text(line);
        format!(r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}" fill="{colour}">{line}</text>"#)
    };
    lines.iter().enumerate().map(line).collect()
}

fn box_height(lines: usize) -> f64 {
    lines as f64 * LINE + PADDING
}

impl SearchTree {
    pub fn svg(&self) -> String {
        let layout = Layout::of(self);
        // For each level, where its edges start to run straight, and where its boxes start.
        let (mut tops, mut bottom) = (Vec::new(), MARGIN);
        for (level, &(labels, lines)) in layout.heights.iter().enumerate() {
            let bend = bottom + if level == 0 { 0.0 } else { SLOPE };
            let top = bend + if labels == 0 { 0.0 } else { box_height(labels) };
            tops.push((bend, top));
            bottom = top + box_height(lines);
        }
        let columns = (layout.width as i64).max(widest(&self.legend));
        let indent = (columns - layout.width as i64) / 2;
        let x = |node: &Placed| MARGIN + (indent + node.column) as f64 * COLUMN;
        let mut groups = String::new();
        for (index, (node, placed)) in self.nodes.iter().zip(&layout.nodes).enumerate() {
            let (colour, fill, dashes) = node.kind.style();
            let (centre, (bend, top)) = (x(placed), tops[placed.level]);
            groups += &format!(r#"<g data-node="{index}" class="{}">"#, node.kind.name());
            if let Some(parent) = node.parent.map(|parent| &layout.nodes[parent]) {
                let start = tops[parent.level].1 + box_height(parent.lines.len());
                groups += &format!(
                    r#"<path d="M{:.1} {start}V{}L{centre:.1} {bend}V{top}" fill="none" stroke="{EDGE_COLOUR}" stroke-dasharray="{dashes}"/>"#,
                    x(parent),
                    bend - SLOPE,
                );
                let label = if dashes == "none" { LABEL_COLOUR } else { colour };
                groups += &text(&placed.label, centre + PADDING, bend + 2.0, "start", label);
            }
            let width = widest(&placed.lines) as f64 * COLUMN + 2.0 * PADDING;
            groups += &format!(
                r#"<rect x="{:.1}" y="{top}" width="{width:.1}" height="{}" rx="5" fill="{fill}" stroke="{colour}" stroke-dasharray="{dashes}"/>"#,
                centre - width / 2.0,
                box_height(placed.lines.len()),
            );
            groups += &text(&placed.lines, centre, top + PADDING / 2.0, "middle", colour);
            groups += "</g>\n";
        }
        let legend = text(&self.legend, MARGIN, bottom + MARGIN, "start", EDGE_COLOUR);
        let legend_height = if legend.is_empty() { 0.0 } else { MARGIN };
        let width = (columns as f64 * COLUMN + 2.0 * MARGIN).ceil();
        let height = bottom + legend_height + self.legend.len() as f64 * LINE + MARGIN;
        let title = self.nodes.first().map(|root| root.goals.join(" ")).unwrap_or_default();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{FONT_SIZE}" xml:space="preserve">
<title>The search tree of {}</title>
<rect width="100%" height="100%" fill="#ffffff"/>
{groups}{legend}
</svg>
"##,
            encode_text(&title),
        )
    }
}
