package dev.tally.format.sniff;

import dev.tally.format.text.SampleRecords;
import java.util.List;

/// Finds the titles and comments above a table that are not simply narrower than it.
final class TitleDetector {
    private TitleDetector() {}

    /// Returns the index of the table's first line, or 0 if no such title was found.
    static int findTableStart(SampleRecords records) {
        List<SampleRecords.Line> lines = records.lines();
        int width = records.getModalFieldCount();
        int commentCount = 0;
        for (int index = 0; index + 1 < lines.size() && lines.get(index).startsWithHash(); index++) {
            commentCount = lines.get(index).hasWidth(width) ? commentCount : index + 1;
        }
        for (int index = commentCount + 1; index + 1 < lines.size() && index < SampleLines.MAX_LINES; index++) {
            if (width > 1
                    && lines.get(index).hasWidth(width)
                    && isHeaderBelowTitle(records.skipRecords(commentCount), index - commentCount, width)) {
                return index;
            }
        }
        return commentCount;
    }

    private static boolean isHeaderBelowTitle(SampleRecords records, int index, int width) {
        List<SampleRecords.Line> lines = records.lines();
        SampleRecords.Line header = lines.get(index);
        boolean separated = lines.get(index - 1).end() < header.start()
                && header.end() == lines.get(index + 1).start();
        boolean otherWidth = true;
        for (SampleRecords.Line line : lines.subList(0, index)) {
            if (line.getTrimmedFieldCount() == header.getTrimmedFieldCount()
                    && (!separated || (index > 1 && HeaderDetector.hasValue(line)))) {
                return false;
            }
            otherWidth &= !line.hasWidth(width);
        }
        if (header.getTrimmedFieldCount() < Math.max(2, lines.get(index + 1).getTrimmedFieldCount())) {
            return false;
        }
        HeaderDetector.HeaderClassification classification =
                HeaderDetector.classifyFirstRow(records.skipRecords(index), List.of());
        return classification == HeaderDetector.HeaderClassification.HEADER
                ? otherWidth || separated || lines.getFirst().getTrimmedFieldCount() < header.getTrimmedFieldCount()
                : classification == HeaderDetector.HeaderClassification.UNKNOWN && separated && otherWidth;
    }
}
