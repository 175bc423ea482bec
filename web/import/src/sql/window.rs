//! Function calls, and the one window that they may run over.

use cutoff_core::query::{ColumnRef, Frame, Function, Item, Window};
use cutoff_core::{Error, ErrorKind};
use sqlparser::ast::{
    self, DuplicateTreatment, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, NamedWindowDefinition,
    NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowSpec, WindowType,
};

use super::{Result, column, name, refuse_any, select, unsupported};

/// Collects the windows of a select list, which must all be the same one.
pub struct Windows<'a> {
    named: &'a [NamedWindowDefinition],
    used: Option<Window>,
    /// A call that had no OVER.
    plain: Option<String>,
}

impl<'a> Windows<'a> {
    pub fn new(named: &'a [NamedWindowDefinition]) -> Result<Self> {
        let windows = Self { named, used: None, plain: None };
        for (index, NamedWindowDefinition(label, _)) in named.iter().enumerate() {
            if named[..index].iter().any(|earlier| name(label).matches(&earlier.0.value)) {
                return Err(Error::new(ErrorKind::Name, "sql", format!("Two windows are called {label}.")));
            }
            windows.by_name(label)?;
        }
        Ok(windows)
    }

    pub fn call(&mut self, call: &ast::Function) -> Result<Item> {
        let ast::Function { name, uses_odbc_syntax, parameters, args, within_group, filter, null_treatment, over } =
            call;
        let functions = [Function::Min, Function::Max, Function::Sum, Function::Count, Function::Avg];
        let function =
            functions.into_iter().find(|function| function.to_string().eq_ignore_ascii_case(&name.to_string()));
        let function = function.ok_or_else(|| unsupported(&format_args!("The function {name}")))?;
        let FunctionArguments::List(list) = args else { return Err(unsupported(call)) };
        refuse_any(&[
            (list.duplicate_treatment == Some(DuplicateTreatment::Distinct), &format!("{function}(DISTINCT …)")),
            (filter.is_some(), "FILTER"),
            (!within_group.is_empty(), "WITHIN GROUP"),
            (null_treatment.is_some(), "IGNORE NULLS or RESPECT NULLS"),
            (
                *uses_odbc_syntax || *parameters != FunctionArguments::None || !list.clauses.is_empty(),
                &call.to_string(),
            ),
        ])?;
        let column = match list.args.as_slice() {
            [FunctionArg::Unnamed(FunctionArgExpr::Expr(argument))] => column(argument)?,
            [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)] if function == Function::Count => {
                ColumnRef { table: None, name: None }
            }
            _ => return Err(unsupported(call)),
        };
        match over {
            None => self.plain = Some(call.to_string()),
            Some(WindowType::NamedWindow(label)) => self.note(self.by_name(label)?)?,
            Some(WindowType::WindowSpec(spec)) => self.note(window(spec)?)?,
        }
        Ok(Item { function: Some(function), column, alias: None })
    }

    fn by_name(&self, label: &Ident) -> Result<Window> {
        match self.named.iter().find(|definition| name(label).matches(&definition.0.value)) {
            Some(NamedWindowDefinition(_, NamedWindowExpr::WindowSpec(spec))) => window(spec),
            Some(_) => Err(unsupported(&"A window that is defined by another")),
            None => Err(Error::new(ErrorKind::Name, "sql", format!("There is no window {label}."))),
        }
    }

    fn note(&mut self, window: Window) -> Result<()> {
        // Unquoted names ignore case, so `ORDER BY T` and `order by t` are one window.
        let spelling = |window: &Window| {
            Some(window.to_string()).map(|text| if text.contains('"') { text } else { text.to_lowercase() })
        };
        if self.used.as_ref().is_some_and(|used| spelling(used) != spelling(&window)) {
            return Err(unsupported(&"More than one window"));
        }
        self.used.get_or_insert(window);
        Ok(())
    }

    pub fn finish(self) -> Result<Option<Window>> {
        match (&self.used, self.plain) {
            (Some(_), Some(plain)) => Err(unsupported(&format_args!("{plain} without OVER, beside a window,"))),
            _ => Ok(self.used),
        }
    }
}

fn window(spec: &WindowSpec) -> Result<Window> {
    let WindowSpec { window_name, partition_by, order_by, window_frame } = spec;
    refuse_any(&[(window_name.is_some(), "A window that is defined by another")])?;
    let [rowtime] = order_by.as_slice() else {
        return Err(unsupported(&"A window without exactly one ORDER BY column"));
    };
    refuse_any(&[(select::descends(rowtime)?, "A window ordered DESC")])?;
    let frame = match window_frame {
        None => Frame::Range,
        Some(frame) => {
            if frame.start_bound != WindowFrameBound::Preceding(None) {
                return Err(unsupported(&format_args!("A frame that starts at {}", frame.start_bound)));
            }
            if let Some(end) = frame.end_bound.as_ref().filter(|&end| *end != WindowFrameBound::CurrentRow) {
                return Err(unsupported(&format_args!("A frame that ends at {end}")));
            }
            match frame.units {
                WindowFrameUnits::Rows => Frame::Rows,
                WindowFrameUnits::Range => Frame::Range,
                WindowFrameUnits::Groups => return Err(unsupported(&"A GROUPS frame")),
            }
        }
    };
    Ok(Window {
        partition_by: partition_by.iter().map(column).collect::<Result<_>>()?,
        order_by: column(&rowtime.expr)?,
        frame,
    })
}
