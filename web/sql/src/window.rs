//! The windows that calls run over.

use cutoff_core::query::{Bound, Call, Expr, Frame, Key, Over, Query, Span, Window};
use cutoff_core::{Error, ErrorKind};
use sqlparser::ast::{
    self, Ident, NamedWindowDefinition, NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowSpec, WindowType,
};

use super::select::count;
use super::{Reader, Result, name, unsupported};

impl Reader<'_> {
    pub fn check_windows(self) -> Result<()> {
        for (index, NamedWindowDefinition(label, _)) in self.windows.iter().enumerate() {
            if self.windows[..index].iter().any(|earlier| name(label).matches(&earlier.0.value)) {
                return Err(Error::new(ErrorKind::Name, "sql", format!("Two windows are called {label}.")).about(label));
            }
            self.named_window(label)?;
        }
        Ok(())
    }

    pub fn over(self, over: &WindowType) -> Result<Over> {
        match over {
            WindowType::NamedWindow(label) => self.named_window(label),
            WindowType::WindowSpec(spec) => self.window(spec),
        }
    }

    fn named_window(self, label: &Ident) -> Result<Over> {
        let Some(place) = self.windows.iter().position(|definition| name(label).matches(&definition.0.value)) else {
            return Err(Error::new(ErrorKind::Name, "sql", format!("There is no window {label}.")).about(label));
        };
        // A window can build only on one before it.
        let reader = Self { windows: &self.windows[..place], ..self.deeper()? };
        match &self.windows[place].1 {
            NamedWindowExpr::WindowSpec(spec) => reader.window(spec),
            NamedWindowExpr::NamedWindow(other) => reader.named_window(other),
        }
    }

    fn window(self, spec: &WindowSpec) -> Result<Over> {
        let WindowSpec { window_name, partition_by, order_by, window_frame } = spec;
        let mut over = window_name.as_ref().map_or(Ok(Over::default()), |base| self.named_window(base))?;
        if window_name.is_some() && (!partition_by.is_empty() || !order_by.is_empty() && !over.order_by.is_empty()) {
            return Err(unsupported(&"PARTITION BY or a second ORDER BY in a window that builds on another"));
        }
        over.partition_by.extend(self.exprs(partition_by)?);
        for key in order_by {
            // Here a number is a value, and not a place in the select list.
            over.order_by.push(self.order_key(key, self.expr(&key.expr)?.into())?);
        }
        if let Some(frame) = window_frame {
            over.span = span(frame)?;
        }
        Ok(over)
    }
}

fn span(written: &ast::WindowFrame) -> Result<Span> {
    let frame = match written.units {
        WindowFrameUnits::Rows => Frame::Rows,
        WindowFrameUnits::Range => Frame::Range,
        WindowFrameUnits::Groups => return Err(unsupported(&"GROUPS as a frame")),
    };
    let rows = |offset: &ast::Expr| count("A frame's offset", offset).map(|rows| rows.try_into().unwrap_or(i32::MAX));
    let bound = |bound: &WindowFrameBound, is_start: bool| match bound {
        WindowFrameBound::CurrentRow => Ok(Bound::CURRENT_ROW),
        WindowFrameBound::Preceding(Some(offset)) if frame == Frame::Rows => {
            rows(offset).map(|rows| Bound::Offset(-rows))
        }
        WindowFrameBound::Following(Some(offset)) if frame == Frame::Rows => rows(offset).map(Bound::Offset),
        WindowFrameBound::Preceding(None) if is_start => Ok(Bound::Unbounded),
        WindowFrameBound::Following(None) if !is_start => Ok(Bound::Unbounded),
        other => {
            Err(unsupported(&format_args!("{frame} that {} at {other}", if is_start { "starts" } else { "ends" })))
        }
    };
    let to = written.end_bound.as_ref().map_or(Ok(Bound::CURRENT_ROW), |end| bound(end, false))?;
    Ok(Span { frame, from: bound(&written.start_bound, true)?, to })
}

/// If all of a SELECT's aggregates run over one window that can stream, makes that the query's, which controls can edit.
pub fn share_window(query: &mut Query) {
    let mut windows = Vec::new();
    each_call(query, &mut |call| {
        let is_plain = call.aggregate().is_some() && !call.distinct && call.filter.is_none();
        if call.over.is_some() || call.aggregate().is_some() {
            windows.push(call.over.as_ref().and_then(Over::as_stream).filter(|_| is_plain));
        }
    });
    // Unquoted names ignore case, so `ORDER BY T` and `order by t` are one window.
    let spelling = |window: &Window| {
        let names = window.partition_by.iter().chain([&window.order_by]).map(ToString::to_string);
        (Vec::from_iter(names.map(|name| if name.contains('"') { name } else { name.to_lowercase() })), window.frame)
    };
    let Some(Some(first)) = windows.first() else { return };
    let is_shared = windows.iter().all(|other| other.as_ref().map(spelling) == Some(spelling(first)));
    if is_shared && query.group_by.is_empty() && query.having.is_none() {
        query.window = Some(first.clone());
        each_call(query, &mut |call| call.over = None);
    }
}

fn each_call(query: &mut Query, visit: &mut dyn FnMut(&mut Call)) {
    let keys = query.order_by.iter_mut().filter_map(|key| Key::expr(&mut key.by));
    for expr in query.select.iter_mut().map(|item| &mut item.expr).chain(keys) {
        expr.each(&mut |part| {
            if let Expr::Call(call) = part {
                visit(call);
            }
        });
    }
}
