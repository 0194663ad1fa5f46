/// Excel workbooks in the xlsx format. fastexcel reads them.
///
/// They are written here, over the JDK's zip stream. fastexcel's writer stores the current time, so its bytes are not
/// reproducible, and it fixes a cell's number format before the column's later values are known.
@NullMarked
package dev.tally.format.xlsx;

import org.jspecify.annotations.NullMarked;
