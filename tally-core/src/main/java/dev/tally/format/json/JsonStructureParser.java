package dev.tally.format.json;

import static java.util.Objects.requireNonNullElse;

import dev.tally.format.io.LineTerminators;
import dev.tally.format.text.FileFormat;
import dev.tally.hash.BytesHashTable;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Parses the brackets, separators and member names between two scalars, for the [SpeculativeJsonParser], and caches
/// that text as a transition. It creates states on demand. Text that will not be cached extends over any unused values.
final class JsonStructureParser {
    /// These bound the automaton. An unused member past the first two limits shares a state.
    private static final int MAX_MEMBERS = 1024;

    private static final int MAX_UNUSED_STATES = 4096;
    private static final int MAX_STATES = 16_384;
    private static final int MAX_DEPTH = 64;
    static final int MAX_TEXT_BYTES = 512;
    private static final int MAX_TRANSITIONS = 3;

    /// One in this many misses replaces a transition of a full state, so that frequent ones stay cached.
    private static final int REPLACEMENT_INTERVAL = 251;

    /// A state's miss rate is checked after this many misses.
    private static final int MISSES_PER_CHECK = 64;

    /// A state skips members if at least one in this many visits is a miss.
    private static final int MAX_VISITS_PER_MISS = 4;

    final JsonState root = new JsonState(null, false);

    private final FileFormat.JsonLines format;
    private final boolean[] used;
    private final JsonTape tape;
    private final List<JsonState> states = new ArrayList<>(List.of(root));
    private final PaddedByteBuffer decodedName = new PaddedByteBuffer();
    private final JsonTransition result = new JsonTransition(root, JsonTransition.Kind.NEXT_LINE, new byte[0], 0, 0);
    private int missCount;

    private byte[] bytes = {};
    private int offset;
    private boolean isCacheable;

    JsonStructureParser(FileFormat.JsonLines format, JsonPathNode rootPath, boolean[] used, JsonTape tape) {
        this.format = format;
        this.used = used;
        this.tape = tape;
        root.objectPath = rootPath;
        root.rejectsUnmapped = format.rejectsUnknownFields();
    }

    /// Parses from the end of a scalar in state `source`, or from a line's start if that is the root. Returns null if
    /// the line needs the full parser. The next call overwrites the result.
    @DontInline
    @Nullable
    JsonTransition parseTransition(JsonState source, byte[] text, int start) {
        bytes = text;
        offset = start;
        isCacheable = source.transitionCount < MAX_TRANSITIONS || ++missCount % REPLACEMENT_INTERVAL == 0;
        if (++source.missCount == MISSES_PER_CHECK) {
            checkMissRate(source);
        }
        boolean expectsValue = source.parent == null;
        if (expectsValue && skipWhitespace() != '{') {
            return null;
        }
        for (JsonState state = source; state != null; ) {
            JsonState parent = state.parent;
            if (!isCacheable && parent != null) {
                expectsValue = expectsValue && !trySkipValue(state);
                if (!expectsValue && !state.isArrayElement && !parent.rejectsUnmapped) {
                    offset = JsonSkipper.skipUnusedMembers(bytes, offset, ',', parent.objectPath);
                }
            }
            int next = skipWhitespace();
            if (expectsValue && (next == '{' || next == '[')) {
                state.bracketOffset = offset++;
                isCacheable &= getStructureField(state, next) < 0;
                // Each closing bracket is two code points after the opening one.
                expectsValue = skipWhitespace() != next + 2;
                if (next == '[' && state.isUnmapped) {
                    return null;
                } else if (expectsValue) {
                    state = next == '[' ? getElement(state) : parseMember(state);
                } else {
                    closeBracket(state);
                }
            } else if (expectsValue) {
                return state.isUnmapped ? null : finishAtScalar(source, start, state);
            } else if (parent == null) {
                return finishAtLineEnd(source, start);
            } else if (next == ',') {
                offset++;
                expectsValue = true;
                state = state.isArrayElement ? state : parseMember(parent);
            } else if (next == (state.isArrayElement ? ']' : '}')) {
                closeBracket(parent);
                state = parent;
            } else {
                return null;
            }
        }
        return null;
    }

    /// The transitions that are cached after a state starts to skip lead to used members, of which there are few.
    private void checkMissRate(JsonState state) {
        JsonState object = requireNonNullElse(state.parent, root);
        if (state.visitCount <= MAX_VISITS_PER_MISS * MISSES_PER_CHECK
                && !state.skipsMembers
                && !state.isArrayElement
                && !object.rejectsUnmapped
                && getOtherMember(object) != null) {
            FastPath.JSON_MEMBER_SKIPPING.recordUse();
            state.skipsMembers = true;
            state.transitions = null;
            state.transitionCount = 0;
            isCacheable = false;
        }
        state.visitCount = state.missCount = 0;
    }

    private @Nullable JsonState getOtherMember(JsonState object) {
        object.otherMember = object.otherMember == null ? createState(object, false) : object.otherMember;
        return object.otherMember;
    }

    private boolean trySkipValue(JsonState state) {
        int end = state.isUnused() ? JsonSkipper.skipValue(bytes, offset) : -1;
        offset = Math.max(offset, end);
        return end >= 0;
    }

    private int skipWhitespace() {
        offset = JsonSkipper.skipWhitespace(bytes, offset);
        return bytes[offset];
    }

    private static int getStructureField(JsonState state, int bracket) {
        return bracket == '{' || bracket == '}' ? state.objectField : state.field;
    }

    private void closeBracket(JsonState state) {
        int field = getStructureField(state, bytes[offset++]);
        if (field >= 0) {
            isCacheable = false;
            tape.add(field, JsonTape.ARRAY_OR_OBJECT, state.bracketOffset, offset);
        }
    }

    private @Nullable JsonTransition finishAtScalar(JsonState source, int start, JsonState target) {
        if (bytes[offset] == '"') {
            return finish(source, start, offset + 1, target, JsonTransition.Kind.STRING);
        }
        return JsonScalarScanner.findNumberOrLiteralEnd(bytes, offset) < 0
                ? null
                : finish(source, start, offset, target, JsonTransition.Kind.NUMBER_OR_LITERAL);
    }

    private @Nullable JsonTransition finishAtLineEnd(JsonState source, int start) {
        if (!LineTerminators.isTerminator(bytes[offset])) {
            return null;
        }
        int end = offset + (bytes[offset] == '\r' && bytes[offset + 1] == '\n' ? 2 : 1);
        // A lone CR would also match half of a CRLF.
        isCacheable &= bytes[end - 1] == '\n';
        return finish(source, start, end, root, JsonTransition.Kind.NEXT_LINE);
    }

    private JsonTransition finish(JsonState source, int start, int end, JsonState target, JsonTransition.Kind kind) {
        result.target = target;
        result.kind = kind;
        result.length = end - start;
        if (isCacheable && result.length <= MAX_TEXT_BYTES) {
            cacheResult(source, start);
        }
        return result;
    }

    private void cacheResult(JsonState source, int start) {
        JsonTransition transition = new JsonTransition(result.target, result.kind, bytes, start, result.length);
        transition.next = source.transitions;
        source.transitions = transition;
        source.transitionCount = Math.min(MAX_TRANSITIONS, source.transitionCount + 1);
        JsonTransition last = transition;
        for (int count = 1; count < MAX_TRANSITIONS && last.next != null; count++) {
            last = last.next;
        }
        last.next = null;
    }

    private @Nullable JsonState createState(JsonState parent, boolean isArrayElement) {
        if (states.size() == MAX_STATES || parent.depth == MAX_DEPTH) {
            return null;
        }
        states.add(new JsonState(parent, isArrayElement));
        return states.getLast();
    }

    private @Nullable JsonState getElement(JsonState array) {
        array.element = array.element == null ? createState(array, true) : array.element;
        return array.element;
    }

    /// Parses a name and its colon, and returns the state of the value.
    private @Nullable JsonState parseMember(JsonState object) {
        int start = skipWhitespace() == '"' ? offset + 1 : -1;
        int end = start < 0 ? -1 : JsonScalarScanner.findClosingQuote(bytes, start);
        if (end < 0 || end - start > MAX_TEXT_BYTES) {
            return null;
        }
        offset = end + 1;
        if (skipWhitespace() != ':') {
            return null;
        }
        offset++;
        BytesHashTable members = object.members;
        if (members == null) {
            members = new BytesHashTable(1, 0, ThreadLocalRandom.current().nextLong());
            object.members = members;
        }
        int entry = members.find(bytes, start, end - start, false);
        return entry >= 0 ? states.get((int) members.getEntries()[entry]) : addMember(object, members, start, end);
    }

    private @Nullable JsonState addMember(JsonState object, BytesHashTable members, int start, int end) {
        JsonPathNode objectPath = object.objectPath;
        JsonPathNode path = null;
        if (JsonSkipper.skipPlainAscii(bytes, start) < end
                || (objectPath != null && (object.rejectsUnmapped || objectPath.mayUseChild(bytes, start, end)))) {
            decodedName.size = 0;
            JsonScalarScanner.unescape(bytes, start, end, decodedName);
            String name = SwarBytes.decodeUtf8(decodedName.bytes, 0, decodedName.size);
            // Malformed UTF-8 and unpaired surrogates decode to this.
            if (name.contains("\uFFFD")) {
                return null;
            }
            path = objectPath == null ? null : objectPath.getChild(name);
        }
        boolean isUsedField = path != null && path.fieldIndex >= 0 && used[path.fieldIndex];
        boolean isRelevant = path != null && (isUsedField || path.hasUsedDescendant || object.rejectsUnmapped);
        if (!isRelevant && (members.size() >= MAX_MEMBERS || states.size() >= MAX_UNUSED_STATES)) {
            isCacheable = false;
            return getOtherMember(object);
        }
        // Whether a case-insensitive match is stored depends on the line's other members.
        JsonState state = path != null && isUsedField && !path.isExactMatch ? null : createState(object, false);
        if (state != null) {
            int entry = members.find(bytes, start, end - start, true);
            members.getEntries()[entry] = states.size() - 1L;
            if (path != null && isRelevant) {
                state.field = isUsedField ? path.fieldIndex : -1;
                state.objectField = format.flattenedFields().contains(state.field) ? -1 : state.field;
                state.isUnmapped = object.rejectsUnmapped && state.field < 0;
                state.rejectsUnmapped = object.rejectsUnmapped && state.objectField < 0;
                state.objectPath = path.hasUsedDescendant || state.rejectsUnmapped ? path : null;
            }
        }
        return state;
    }
}
