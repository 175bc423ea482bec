//! A drawing as the text of an SVG file's elements, for a still.

use std::fmt::Write;

use yew::virtual_dom::VNode;

use super::Drawing;

/// Text that stays text in XML, which cannot hold most control characters at all.
pub fn escaped(text: &str) -> String {
    let escape = |sign: char| match sign {
        '<' | '>' | '&' | '"' => format!("&#{};", u32::from(sign)),
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.into(),
        _ if sign.is_control() => ' '.into(),
        _ => sign.into(),
    };
    text.chars().map(escape).collect()
}

impl Drawing {
    pub fn markup(self) -> String {
        let mut markup = String::new();
        self.into_nodes().iter().for_each(|node| write_node(&mut markup, node));
        markup
    }
}

fn write_node(markup: &mut String, node: &VNode) {
    match node {
        VNode::VText(text) => markup.push_str(&escaped(&text.text)),
        VNode::VList(nodes) => nodes.iter().for_each(|node| write_node(markup, node)),
        VNode::VTag(tag) => {
            let is_unseen = |class: &str| class.split(' ').any(|name| ["gone", "token"].contains(&name));
            if tag.attributes.iter().any(|(name, value)| name == "class" && is_unseen(value)) {
                return;
            }
            let _ = write!(markup, "<{}", tag.tag());
            let is_for_show = |name: &str| !["role", "tabindex", "aria-pressed"].contains(&name);
            for (name, value) in tag.attributes.iter().filter(|(name, value)| is_for_show(name) && !value.is_empty()) {
                let _ = write!(markup, " {name}=\"{}\"", escaped(value));
            }
            markup.push('>');
            tag.children().into_iter().for_each(|child| write_node(markup, child));
            let _ = write!(markup, "</{}>", tag.tag());
        }
        _ => {}
    }
}
