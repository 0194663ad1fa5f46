package dev.tally.format.xlsx;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/// Streams the zip archive of a workbook: the sheets, and then the parts that list them. No part has the current time,
/// so the bytes are reproducible.
final class WorkbookPackage {
    private static final int MAX_SHEET_NAME_LENGTH = 31;
    /// Level 4 takes twice as long, and saves 5%.
    private static final int COMPRESSION_LEVEL = 2;
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    private static final String NAMESPACE = " xmlns=\"http://schemas.openxmlformats.org/spreadsheetml/2006/main\"";
    private static final String RELATIONSHIP_TYPES =
            "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /// What XML forbids or normalizes, and text that reads as the escape for it.
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\x{FFFE}\\x{FFFF}]|_(?=x\\p{XDigit}{4})");

    private static final Pattern FORBIDDEN_IN_SHEET_NAME =
            Pattern.compile("[\\[\\]:*?/\\\\\\p{Cc}\\x{FFFE}\\x{FFFF}]|^'|'$");

    private static final int MAX_PENDING_BYTES = 4 << 20;

    private final ZipOutputStream zip;

    /// The XML of the current part that awaits compression, which takes longer than formatting it.
    private final Queue<byte[]> pendingXml = new ConcurrentLinkedQueue<>();

    private final AtomicInteger pendingBytes = new AtomicInteger();

    /// Held from taking XML off the queue until it is written.
    private final ReentrantLock compressionLock = new ReentrantLock(true);
    private final List<String> sheetNames = new ArrayList<>();
    private final StringBuilder definedNames = new StringBuilder();

    /// Excel ignores case in sheet names, and reserves one.
    private final Set<String> usedNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    WorkbookPackage(OutputStream out) {
        zip = new ZipOutputStream(new BufferedOutputStream(out, 64 << 10));
        zip.setLevel(COMPRESSION_LEVEL);
        usedNames.add("History");
    }

    static String escapeText(String text) {
        return escapeMarkup(NEEDS_ESCAPE
                .matcher(text)
                .replaceAll(
                        match -> String.format("_x%04X_", (int) match.group().charAt(0))));
    }

    private static String escapeMarkup(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    /// Starts a sheet, whose name is the closest to `title` that Excel allows.
    void beginSheet(String title) throws IOException {
        String name = shortenName(title, "");
        for (int number = 2; !usedNames.add(name); number++) {
            name = shortenName(title, " (" + number + ")");
        }
        sheetNames.add(name);
        beginPart("xl/worksheets/sheet" + sheetNames.size() + ".xml");
        write("<worksheet" + NAMESPACE + ">");
    }

    private static String shortenName(String title, String suffix) {
        int length = Math.min(title.length(), MAX_SHEET_NAME_LENGTH - suffix.length());
        length -= Character.isHighSurrogate(title.charAt(length - 1)) ? 1 : 0;
        return FORBIDDEN_IN_SHEET_NAME.matcher(title.substring(0, length)).replaceAll("_") + suffix;
    }

    /// Appends to the current part.
    void write(CharSequence xml) throws IOException {
        byte[] bytes = xml.toString().getBytes(StandardCharsets.UTF_8);
        pendingBytes.addAndGet(bytes.length);
        pendingXml.add(bytes);
        compressDownTo(MAX_PENDING_BYTES);
    }

    /// Compresses the pending XML, unless another thread is doing so. It may run during any other call.
    void compressPending() throws IOException {
        if (!compressionLock.isLocked()) {
            compressDownTo(0);
        }
    }

    private void compressDownTo(int maxPendingBytes) throws IOException {
        while (pendingBytes.get() > maxPendingBytes) {
            compressionLock.lock();
            try {
                byte[] bytes = pendingBytes.get() > maxPendingBytes ? pendingXml.poll() : null;
                if (bytes != null) {
                    compress(bytes);
                }
            } finally {
                compressionLock.unlock();
            }
        }
    }

    private void compress(byte[] bytes) throws IOException {
        try {
            zip.write(bytes);
        } finally {
            pendingBytes.addAndGet(-bytes.length);
        }
    }

    /// @param filterRange the absolute reference of the cells that the header filters, or empty
    void endSheet(String filterRange) throws IOException {
        if (!filterRange.isEmpty()) {
            write("<autoFilter ref=\"" + filterRange.replace("$", "") + "\"/>");
            definedNames.append("<definedName name=\"_xlnm._FilterDatabase\" localSheetId=\"" + (sheetNames.size() - 1)
                    + "\" hidden=\"1\">'" + escapeText(sheetNames.getLast().replace("'", "''")) + "'!" + filterRange
                    + "</definedName>");
        }
        write("</worksheet>");
    }

    /// Writes the remaining parts. Does not close the underlying stream.
    void finish(CellStyles styles) throws IOException {
        StringBuilder sheets = new StringBuilder();
        StringBuilder relationships = new StringBuilder(formatRelationship(0, "styles", "styles.xml"));
        StringBuilder contentTypes =
                new StringBuilder(formatContentType("workbook", "sheet.main") + formatContentType("styles", "styles"));
        for (int number = 1; number <= sheetNames.size(); number++) {
            sheets.append("<sheet name=\"%s\" sheetId=\"%s\" r:id=\"rId%2$s\"/>"
                    .formatted(escapeText(sheetNames.get(number - 1)), number));
            relationships.append(formatRelationship(number, "worksheet", "worksheets/sheet" + number + ".xml"));
            contentTypes.append(formatContentType("worksheets/sheet" + number, "worksheet"));
        }
        beginPart("xl/styles.xml");
        write("<styleSheet" + NAMESPACE + ">" + styles.toXml() + "</styleSheet>");
        beginPart("xl/workbook.xml");
        write("<workbook" + NAMESPACE + " xmlns:r=\"" + RELATIONSHIP_TYPES
                + "\"><bookViews><workbookView/></bookViews><sheets>" + sheets + "</sheets>"
                + (definedNames.isEmpty() ? "" : "<definedNames>" + definedNames + "</definedNames>") + "</workbook>");
        writeRelationships("xl/_rels/workbook.xml.rels", relationships);
        writeRelationships("_rels/.rels", formatRelationship(1, "officeDocument", "xl/workbook.xml"));
        beginPart("[Content_Types].xml");
        write("""
                <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">\
                <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
                <Default Extension="xml" ContentType="application/xml"/>%s</Types>""".formatted(contentTypes));
        compressDownTo(0);
        zip.finish();
        zip.flush();
    }

    private static String formatRelationship(int id, String type, String target) {
        return "<Relationship Id=\"rId%s\" Type=\"%s/%s\" Target=\"%s\"/>"
                .formatted(id, RELATIONSHIP_TYPES, type, target);
    }

    private static String formatContentType(String part, String type) {
        return "<Override PartName=\"/xl/%s.xml\" ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml\"/>"
                .formatted(part, type);
    }

    private void writeRelationships(String part, CharSequence relationships) throws IOException {
        beginPart(part);
        write("<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">" + relationships
                + "</Relationships>");
    }

    private void beginPart(String name) throws IOException {
        compressDownTo(0);
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(ENTRY_TIME);
        zip.putNextEntry(entry);
        write(DECLARATION);
    }
}
