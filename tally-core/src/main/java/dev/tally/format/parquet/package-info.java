/// Reads and writes Parquet files with Hardwood, which parses and writes all Thrift metadata, decodes the value
/// encodings and assembles nested columns.
///
/// The pages of flat columns are iterated and filled here, over Hardwood's internal classes. Its column readers expand
/// dictionary ids and buffer whole column chunks outside the memory budget, and its writer takes an array for each
/// string. With them, scans take two to three times as long, and writing 1.7 times.
@NullMarked
package dev.tally.format.parquet;

import org.jspecify.annotations.NullMarked;
