package dev.tally.type;

import dev.tally.util.FastPath;
import dev.tally.util.SwarBytes;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Parses dates, with an optional time and zone offset, to epoch seconds.
public final class DateParser extends ValueParser {
    /// The result of [#parseIsoDate] for input that is not an ISO date.
    public static final int NOT_ISO = Integer.MIN_VALUE;

    public static final int ISO_DATE_LENGTH = "2015-05-03".length();
    private static final int ISO_TIME_LENGTH = "2015-05-03 14:30:00".length();
    private static final int MAX_LENGTH = 48;
    private static final byte[] YEAR_SUFFIX = SwarBytes.toPaddedArray("年");
    private static final byte[] MONTH_SUFFIX = SwarBytes.toPaddedArray("月");
    private static final byte[] DAY_SUFFIX = SwarBytes.toPaddedArray("日");

    private final ValueFormat.DateFieldOrder order;
    private final @Nullable StrftimeFormat format;
    private final boolean acceptsOnlyFormat;

    /// Whether some values are in `format`, and others are ISO dates that it would misread.
    private boolean hasIsoConflict;
    private final DateParseState fields = new DateParseState();
    private final boolean usesLocalTime;
    private final @Nullable ZoneId timeZone;
    private boolean ambiguous;
    private Precision precision = Precision.DAY;

    /// The period that a date's notation denotes.
    public enum Precision {
        MONTH,
        DAY,
        TIME,
        /// A time with an offset.
        INSTANT
    }

    public DateParser(ValueFormat valueFormat) {
        this(valueFormat, false);
    }

    /// @param usesLocalTime whether a time with an offset gives its local date and time, and not its instant
    public DateParser(ValueFormat valueFormat, boolean usesLocalTime) {
        this(
                valueFormat,
                valueFormat.dateFormat() == null ? null : StrftimeFormat.forParsing(valueFormat.dateFormat()),
                // A value with a time that the format lacks would pass as ISO 8601, with its day and month swapped.
                valueFormat.misreadsIsoDates(),
                usesLocalTime);
        hasIsoConflict = valueFormat.hasDateConflict() && valueFormat.misreadsIsoDates();
    }

    /// Creates a parser that accepts only `format`.
    public DateParser(StrftimeFormat format) {
        this(ValueFormat.CANONICAL, format, true, false);
    }

    /// Creates a parser that accepts only `format`, and whose local times are those of `timeZone`.
    public DateParser(StrftimeFormat format, @Nullable ZoneId timeZone, boolean usesLocalTime) {
        this(ValueFormat.CANONICAL.withTimeZone(timeZone), format, true, usesLocalTime);
    }

    private DateParser(
            ValueFormat valueFormat,
            @Nullable StrftimeFormat format,
            boolean acceptsOnlyFormat,
            boolean usesLocalTime) {
        order = valueFormat.dateFieldOrder();
        timeZone = valueFormat.timeZone();
        this.format = format;
        this.acceptsOnlyFormat = acceptsOnlyFormat;

        this.usesLocalTime = usesLocalTime;
    }

    /// The precision of the last date that was read.
    public Precision getPrecision() {
        return precision;
    }

    /// Returns whether [#parseIsoDate] applies; a custom format could interpret `2015-05-03` differently.
    public boolean canUseIsoFastPath() {
        return format == null && FastPath.ISO_DATE_PARSING.tryUse();
    }

    /// Parses ten bytes such as `2015-05-03` to an epoch day, or returns [#NOT_ISO].
    public static int parseIsoDate(byte[] bytes, int start) {
        long firstWord = SwarBytes.getLong(bytes, start) ^ 0x2D30302D30303030L;
        long dayDigits = (SwarBytes.getLong(bytes, start + 2) >>> 48) ^ 0x3030;
        long values = (firstWord & 0xFFFFFFFFL) | (firstWord >>> 40) << 32 | dayDigits << 48;
        long invalidBits =
                (((values + SwarBytes.ONES * 0x76) | values) & SwarBytes.HIGH_BITS) | (firstWord & 0xFF0000FF00000000L);
        long digitPairs = (values * 2561) >>> 8;
        int year = (int) (digitPairs & 0xFF) * 100 + (int) (digitPairs >>> 16 & 0xFF);
        int month = (int) (digitPairs >>> 32 & 0xFF);
        int day = (int) (digitPairs >>> 48 & 0xFF);
        return invalidBits == 0 && EpochDays.isValidDate(year, month, day)
                ? EpochDays.toEpochDay(year, month, day)
                : NOT_ISO;
    }

    @Override
    public ParseStatus parse(byte[] bytes, int start, int length) {
        ambiguous = false;
        if (parseIsoTimestamp(bytes, start, length)) {
            precision = Precision.TIME;
            return storeResult(unscaledValue - fields.zoneOffsetSeconds);
        }
        if (format != null) {
            precision = format.hasTime() ? Precision.TIME : format.hasDay() ? Precision.DAY : Precision.MONTH;
            fields.reset(bytes, start, length);
            if (format.parse(fields) && fields.isAtEnd() && fields.isValid()) {
                return hasIsoConflict ? ParseStatus.AMBIGUOUS : storeResult(fields.toEpochSecond());
            }
        }
        return acceptsOnlyFormat ? ParseStatus.INVALID : parseStandard(bytes, start, length);
    }

    /// Reads the notations that need no format. A job with a format accepts only ISO 8601 among them.
    private ParseStatus parseStandard(byte[] bytes, int start, int length) {
        if (length < 6
                || length > MAX_LENGTH
                || isNonDateText(bytes, start, length)
                || (format != null && (length < ISO_DATE_LENGTH || parseIsoDate(bytes, start) == NOT_ISO))) {
            return ParseStatus.INVALID;
        }
        precision = Precision.DAY;
        fields.reset(bytes, start, length);
        if (!parseDate() || !parseTime() || !fields.isAtEnd() || !fields.isValid()) {
            return ParseStatus.INVALID;
        }
        return ambiguous ? ParseStatus.AMBIGUOUS : storeResult(fields.toEpochSecond());
    }

    /// Returns whether the text starts with a letter, and either that is not ASCII, or there is no space where a month
    /// name could end, or no digit. Such text is no time of day either.
    public static boolean isNonDateText(byte[] bytes, int start, int length) {
        if (bytes[start] <= '9') {
            return bytes[start] < 0;
        }
        if (SwarBytes.matchBytes(SwarBytes.getLong(bytes, start + 3), SwarBytes.broadcast(' ')) == 0) {
            return true;
        }
        long digitMask = 0;
        for (int index = 0; index < length; index += Long.BYTES) {
            long highNibbles = SwarBytes.getLong(bytes, start + index) & SwarBytes.broadcast(0xF0);
            digitMask |=
                    SwarBytes.maskLowBytes(SwarBytes.matchBytes(highNibbles, SwarBytes.broadcast('0')), length - index);
        }
        return digitMask == 0;
    }

    /// Parses eight bytes such as `14:30:00` to the second of the day, or returns -1.
    public static int parseIsoTime(byte[] bytes, int start) {
        long time = SwarBytes.getLong(bytes, start) ^ 0x30303A30303A3030L;
        long digitPairs = (time * 2561) >>> 8 & 0x00FF0000FF0000FFL;
        // The second sum reaches a high bit at 24 hours, 60 minutes or 60 seconds.
        long invalidBits = (time + 0x76767F76767F7676L) | time | (digitPairs + 0x0044000044000068L);
        return (invalidBits & SwarBytes.HIGH_BITS) != 0
                ? -1
                : (int) ((digitPairs & 0xFF) * 3600 + (digitPairs >>> 24 & 0xFF) * 60 + (digitPairs >>> 48));
    }

    /// Returns whether the text is an ISO timestamp, and [#getAppliedOffsetSeconds] holds for any that ends like it.
    public boolean parseIsoTimestampWithFixedOffset(byte[] bytes, int start, int length) {
        return parseIsoTimestamp(bytes, start, length) && !(usesLocalTime && fields.hasOffset && timeZone != null);
    }

    /// Returns the seconds that [#parse] adds to the date and time of the last ISO timestamp.
    public int getAppliedOffsetSeconds() {
        return usesLocalTime ? 0 : -fields.zoneOffsetSeconds;
    }

    /// Stores the whole seconds in `unscaledValue`, and the fraction and offset in `fields`.
    private boolean parseIsoTimestamp(byte[] bytes, int start, int length) {
        if (length < ISO_TIME_LENGTH
                || length > MAX_LENGTH
                || !canUseIsoFastPath()
                || (bytes[start + 10] != ' ' && bytes[start + 10] != 'T')) {
            return false;
        }
        int day = parseIsoDate(bytes, start);
        int secondOfDay = parseIsoTime(bytes, start + 11);
        unscaledValue = (long) day * EpochDays.SECONDS_PER_DAY + secondOfDay;
        fields.reset(bytes, start, length);
        fields.position += ISO_TIME_LENGTH;
        return day != NOT_ISO
                && secondOfDay >= 0
                && (!fields.skip('.') || fields.parseFraction())
                && (fields.isAtEnd() || (fields.parseZoneOffset() && fields.isAtEnd()));
    }

    private ParseStatus storeResult(long instant) {
        long seconds = instant;
        if (fields.hasOffset) {
            precision = Precision.INSTANT;
            if (usesLocalTime) {
                seconds = timeZone == null
                        ? instant + fields.zoneOffsetSeconds
                        : EpochDays.toLocalSeconds(instant, timeZone);
            }
        }
        if (seconds < EpochDays.MIN_EPOCH_SECOND || seconds > EpochDays.MAX_EPOCH_SECOND) {
            return ParseStatus.INVALID;
        }
        scale = fields.nanos == 0 ? 0 : fields.nanos % 1000 == 0 ? 6 : 9;
        long fraction = scale == 6 ? fields.nanos / 1000 : fields.nanos;
        unscaledValue = Decimals.scaleUp(seconds, scale) + fraction;
        if (Decimals.isCompact(unscaledValue)) {
            return ParseStatus.COMPACT;
        }
        bigValue = BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(fraction, scale));
        return ParseStatus.BIG;
    }

    private boolean parseDate() {
        skipWeekday();
        int first = fields.parseInt(4);
        if (first < 0) {
            return parseMonthFirstDate();
        }
        if (fields.digitCount == 4) {
            fields.year = first;
            return parseMonthAndDay();
        }
        fields.day = first;
        int separator = fields.peek();
        if (!fields.skip('/') && !fields.skip('.') && !fields.skip('-') && !fields.skip(' ')) {
            return false;
        }
        boolean padded = fields.digitCount == 2;
        int second = fields.parseInt(4);
        if (second < 0) {
            fields.skipSpaces();
            return parseMonthName()
                    && (fields.skip(separator) || fields.skip(',') || fields.skip(' '))
                    && parseTrailingYear(true);
        }
        if (fields.digitCount > 2) {
            fields.month = first;
            return separator == '/' && completeMonthDate(second);
        }
        ambiguous = order == ValueFormat.DateFieldOrder.UNKNOWN;
        boolean swap = order == ValueFormat.DateFieldOrder.MONTH_FIRST || (ambiguous && second > 12);
        fields.day = swap ? second : first;
        fields.month = swap ? first : second;
        // 1.2.11 is a version.
        boolean allowsShortYear = separator != '.' || (padded && fields.digitCount == 2);
        return separator != ' ' && fields.skip(separator) && parseTrailingYear(allowsShortYear);
    }

    private void skipWeekday() {
        int start = fields.position;
        if (fields.peek() > '9' && fields.parseName(EpochDays.WEEKDAY_NAMES) > 0) {
            fields.skip(',');
            fields.position = fields.skip(' ') ? fields.position : start;
            fields.skipSpaces();
        }
    }

    /// Completes `10/2024` or `Oct 2024`.
    private boolean completeMonthDate(int year) {
        precision = Precision.MONTH;
        fields.year = year;
        fields.day = 1;
        return fields.digitCount == 4 && year >= 1000 && fields.isAtEnd();
    }

    private boolean parseMonthAndDay() {
        int separator = fields.peek();
        boolean chinese = fields.skip(YEAR_SUFFIX);
        if (!chinese && !fields.skip('-') && !fields.skip('/') && !fields.skip('.')) {
            return false;
        }
        fields.month = fields.parseInt(2);
        if (!(chinese ? fields.skip(MONTH_SUFFIX) : fields.skip(separator))) {
            return false;
        }
        fields.day = fields.parseInt(2);
        return chinese ? fields.skip(DAY_SUFFIX) : !fields.isAtDigit();
    }

    /// `May 3, 2015`, `May 2015` or `May 3 10:00:00 +0000 2015`.
    private boolean parseMonthFirstDate() {
        if (!parseMonthName() || !fields.skip(' ')) {
            return false;
        }
        fields.skipSpaces();
        fields.day = fields.parseInt(4);
        if (fields.digitCount > 2) {
            return completeMonthDate(fields.day);
        }
        if (!fields.skip(',') && !fields.skip(' ')) {
            return false;
        }
        int start = fields.position;
        if (fields.parseInt(2) >= 0 && fields.peek() == ':') {
            fields.position = start;
            return parseTime() && parseTrailingYear(false) && fields.isAtEnd();
        }
        fields.position = start;
        return parseTrailingYear(true);
    }

    private boolean parseMonthName() {
        // The mask has one bit for each initial letter of a month name.
        int letter = (fields.peek() | 0x20) - 'a';
        fields.month = letter >= 0 && letter < 26 && (0x47229 >> letter & 1) != 0
                ? fields.parseName(EpochDays.MONTH_NAMES)
                : -1;
        fields.skip('.');
        return fields.month > 0;
    }

    private boolean parseTrailingYear(boolean allowsShortYear) {
        fields.skipSpaces();
        fields.year = fields.parseInt(4);
        if (fields.digitCount == 2 && allowsShortYear) {
            fields.year = EpochDays.expandYear(fields.year);
            return true;
        }
        return fields.digitCount == 4 && !fields.isAtDigit();
    }

    private boolean parseTime() {
        if (fields.isAtEnd()) {
            return true;
        }
        precision = Precision.TIME;
        // Web servers put a colon between the date and the time.
        if (fields.skip('T') || fields.skip(',') || fields.skip(':')) {
            fields.skipSpaces();
        }
        fields.hour = fields.parseInt(2);
        fields.minute = fields.skip(':') ? fields.parseInt(2) : -1;
        if (fields.skip(':')) {
            fields.second = fields.parseInt(2);
            if ((fields.skip('.') || fields.skip(',')) && !fields.parseFraction()) {
                return false;
            }
        }
        if (fields.isAtEnd()) {
            return true;
        }
        if (fields.parseAmPm()) {
            fields.skipSpaces();
        }
        return fields.parseZoneOffset();
    }
}
