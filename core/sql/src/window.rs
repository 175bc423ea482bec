//! The windows that calls run over.

use cutoff_base::prelude::*;
use cutoff_base::query::{Bound, Bounds, Frame, Over};
use sqlparser::ast::{
    self, Ident, NamedWindowDefinition, NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowSpec, WindowType,
};

use crate::refusal::unsupported;
use crate::select::count;
use crate::{Reader, name};

impl Reader<'_> {
    pub fn check_windows(self) -> Result<()> {
        for (index, NamedWindowDefinition(label, _)) in self.windows.iter().enumerate() {
            if self.windows[..index].iter().any(|earlier| name(label).matches(&earlier.0.value)) {
                return Err(Error::new(ErrorKind::Name, "sql", format!("Two windows are called {label}."))
                    .about(self.span_of([label])));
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
            return Err(
                Error::new(ErrorKind::Name, "sql", format!("There is no window {label}.")).about(self.span_of([label]))
            );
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
        over.order_by.extend(self.ordered_by_values(order_by)?);
        if let Some(frame) = window_frame {
            over.bounds = self.bounds(frame)?;
        }
        Ok(over)
    }

    fn bounds(self, written: &ast::WindowFrame) -> Result<Bounds> {
        let frame = match written.units {
            WindowFrameUnits::Rows => Frame::Rows,
            WindowFrameUnits::Range => Frame::Range,
            WindowFrameUnits::Groups => return Err(unsupported(&"GROUPS as a frame")),
        };
        let rows =
            |offset| count("A frame's offset", &self.expr(offset)?).map(|rows| rows.try_into().unwrap_or(i32::MAX));
        let bound = |bound, is_start: bool| match (frame, bound) {
            (_, &WindowFrameBound::CurrentRow) => Ok(Bound::CURRENT_ROW),
            (Frame::Rows, WindowFrameBound::Preceding(Some(offset))) => rows(offset).map(|rows| Bound::Offset(-rows)),
            (Frame::Rows, WindowFrameBound::Following(Some(offset))) => rows(offset).map(Bound::Offset),
            (_, WindowFrameBound::Preceding(Some(distance))) => Ok(Bound::Preceding(Box::new(self.expr(distance)?))),
            (_, WindowFrameBound::Following(Some(distance))) => Ok(Bound::Following(Box::new(self.expr(distance)?))),
            (_, WindowFrameBound::Preceding(None)) if is_start => Ok(Bound::Unbounded),
            (_, WindowFrameBound::Following(None)) if !is_start => Ok(Bound::Unbounded),
            (_, other) => {
                Err(unsupported(&format_args!("{frame} that {} at {other}", if is_start { "starts" } else { "ends" })))
            }
        };
        let to = written.end_bound.as_ref().map_or(Ok(Bound::CURRENT_ROW), |end| bound(end, false))?;
        Ok(Bounds { frame, from: bound(&written.start_bound, true)?, to })
    }
}
