//! Where an instance's state lives. Unlike a Yew reducer, it can be read and changed from outside a render.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Action, State};

#[derive(Clone)]
pub struct Dispatcher(Rc<Store>);

struct Store {
    state: RefCell<Rc<State>>,
    redraw: RefCell<Option<Rc<dyn Fn()>>>,
}

impl PartialEq for Dispatcher {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Dispatcher {
    pub fn new(state: State) -> Self {
        Self(Rc::new(Store { state: RefCell::new(Rc::new(state)), redraw: RefCell::default() }))
    }

    pub fn state(&self) -> Rc<State> {
        self.0.state.borrow().clone()
    }

    pub fn dispatch(&self, action: Action) {
        self.change(|state| state.apply(action));
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(Rc::make_mut(&mut self.0.state.borrow_mut()));
        let redraw = self.0.redraw.borrow().clone();
        redraw.inspect(|redraw| redraw());
        outcome
    }

    /// Names what draws the state, or with `None` lets go of it.
    pub fn drawn_by(&self, redraw: Option<Rc<dyn Fn()>>) {
        self.0.redraw.replace(redraw);
    }
}
