//! `cutoff_unmet`

use crate::tools::kit::prelude::*;
use crate::tools::servarr::wanted::{Wanting, below_cutoff};

pub fn tools<L: Wanting>() -> Vec<Tool> {
    let (rows, app) = (L::ROWS, L::SERVICE.key());
    vec![
        Tool::read(L::SERVICE, "cutoff_unmet", below_cutoff::<L>)
            .also("low poor bad quality needs upgrade upgradable could be better version")
            .describe(format!(
                "{rows} on disk in a quality below their profile's cutoff, so still due an upgrade. \
                 For those with no file use {app}.missing."
            )),
    ]
}
