//! Bytes to tables. Knows nothing of models.
//!
//! The reader decodes the bytes, finds the separator and the layout on a sample, and then passes over the
//! data twice: once to learn what each column holds, and once to convert it.

mod body;
mod cell;
mod column;
mod decode;
mod error;
mod floats;
mod header;
mod layout;
mod names;
mod number;
mod options;
mod read;
mod rows;
mod separator;
mod table;
mod time;

pub use decode::decode;
pub use error::{ReadError, ReadErrorKind};
pub use names::is_name;
pub use options::{DateOrder, DecimalMark, ReadOptions, Separator};
pub use read::{MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Reading, read_table};
pub use table::{Column, Table, Values};
