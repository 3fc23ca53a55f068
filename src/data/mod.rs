//! Bytes to tables and spectra. Knows nothing of models.
//!
//! The reader decodes the bytes, finds the separator and the layout on a sample, and then passes over the
//! data twice: once to learn what each column holds, and once to convert it.

mod body;
mod cell;
mod column;
mod decode;
mod edit;
mod error;
mod header;
mod inert;
mod layout;
mod names;
mod number;
mod opened;
mod options;
mod quantity;
mod read;
mod rows;
mod separator;
pub mod spectrum;
mod table;
mod time;
mod workbook;

pub use decode::decode;
pub use edit::{Block, read_number, require_room, split_block, starts_with_headings};
pub use error::{ReadError, ReadErrorKind};
pub use inert::inert;
pub use names::{is_name, name_for, require_name, unused};
pub use number::write_number;
pub use opened::{Opened, is_workbook};
pub use options::{DateOrder, DecimalMark, ReadOptions, Separator};
pub use read::{MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Reading, read_table};
pub use table::{Column, Table, Values};
pub use workbook::{open_file, sheet_names};
