//! Gives a drawing the width of its parent, and draws it again when that changes.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::Drawing;

#[derive(Properties)]
struct Props {
    label: String,
    draw: Rc<dyn Fn(f64) -> Drawing>,
}

impl PartialEq for Props {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// A drawing that fills the width of its parent.
pub fn figure(label: &str, draw: impl Fn(f64) -> Drawing + 'static) -> Html {
    boxed_figure(label, Rc::new(draw))
}

fn boxed_figure(label: &str, draw: Rc<dyn Fn(f64) -> Drawing>) -> Html {
    html! { <Figure label={label.to_owned()} {draw} /> }
}

#[component]
fn Figure(props: &Props) -> Html {
    let node = use_node_ref();
    let width = use_state_eq(|| 0.0);
    let set_width = width.setter();
    use_effect_with(node.clone(), move |node| {
        let element = node.cast::<Element>();
        let watched = element.clone();
        let measure = move || set_width.set(watched.as_ref().map_or(0.0, |element| element.client_width().into()));
        measure();
        let measure = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok();
        observer.iter().zip(&element).for_each(|(observer, element)| observer.observe(element));
        move || {
            observer.inspect(ResizeObserver::disconnect);
            drop(measure);
        }
    });
    let svg = (*width > 0.0).then(|| {
        let drawing = (props.draw)(*width);
        let height = drawing.height.ceil().to_string();
        html! { <svg role="group" aria-label={props.label.clone()} width={width.max(drawing.width).to_string()} {height}>{drawing.into_nodes()}</svg> }
    });
    html! { <div class="figure" ref={node}>{svg}</div> }
}
