package dev.tally.format.xlsx;

import dev.tally.concurrent.WorkerGroup;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.jspecify.annotations.Nullable;

/// Validates a workbook's zip archive, because the xlsx library checks neither sizes nor checksums.
final class WorkbookArchive {
    private static final int MAX_BUFFERED_FILE_BYTES = 256 << 20;
    private static final int MAX_EXPANSION_RATIO = 200;
    private static final int MIN_EXPANSION_LIMIT = 32 << 20;

    /// The limit for each XML entry other than a sheet, such as the shared strings, which are held in memory.
    private static final int MAX_BUFFERED_ENTRY_BYTES = 256 << 20;

    private static final String WORKBOOK_ENTRY = "xl/workbook.xml";
    private static final String STRICT_NAMESPACE = "http://purl.oclc.org/ooxml/officeDocument/relationships";
    private static final String TRANSITIONAL_NAMESPACE =
            "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    private WorkbookArchive() {}

    /// Opens `localFile` in place, or else loads `input` into memory, because a zip's directory is at its end.
    static ReadableWorkbook openValidated(InputStream input, @Nullable Path localFile) throws IOException {
        byte[] bytes = localFile == null ? input.readNBytes(MAX_BUFFERED_FILE_BYTES + 1) : new byte[0];
        if (bytes.length > MAX_BUFFERED_FILE_BYTES) {
            throw new IOException(
                    "it exceeds the limit of 256 MiB for an Excel workbook that is not a local file; copy it to one");
        }
        ReadingOptions options = new ReadingOptions(true, true);
        try (SeekableByteChannel channel =
                        localFile == null ? new SeekableInMemoryByteChannel(bytes) : Files.newByteChannel(localFile);
                ZipFile archive = openArchive(channel)) {
            validateArchive(archive, channel.size());
            byte[] converted = convertStrictWorkbook(archive, channel.size());
            return converted == null && localFile != null
                    ? new ReadableWorkbook(localFile.toFile(), options)
                    : new ReadableWorkbook(new ByteArrayInputStream(converted == null ? bytes : converted), options);
        }
    }

    private static void validateArchive(ZipFile archive, long fileBytes) throws IOException {
        if (archive.getEntry("[Content_Types].xml") == null) {
            throw new IOException("it is a zip archive, and not an Excel workbook (xlsx); unzip it first");
        }
        long remainingBytes = Math.max(MIN_EXPANSION_LIMIT, MAX_EXPANSION_RATIO * fileBytes);
        for (ZipArchiveEntry entry : Collections.list(archive.getEntries())) {
            remainingBytes -= entry.getSize();
            if (remainingBytes < 0) {
                throw new IOException("the Excel workbook expands to more than the limit of " + MAX_EXPANSION_RATIO
                        + " times its size; save the sheet as CSV");
            }
            validateEntry(archive, entry);
        }
    }

    /// Returns a copy of a Strict Open XML workbook with the only namespace that the library accepts, or else null.
    private static byte @Nullable [] convertStrictWorkbook(ZipFile archive, long fileBytes) throws IOException {
        ZipArchiveEntry workbook = archive.getEntry(WORKBOOK_ENTRY);
        if (workbook == null) {
            return null;
        }
        String xml;
        try (InputStream content = archive.getInputStream(workbook)) {
            xml = new String(content.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
        if (!xml.contains(STRICT_NAMESPACE)) {
            return null;
        }
        if (fileBytes > MAX_BUFFERED_FILE_BYTES) {
            throw new IOException(
                    "it exceeds the limit of 256 MiB for a Strict Open XML workbook; save it as a standard one");
        }
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(copy)) {
            archive.copyRawEntries(zip, entry -> !entry.getName().equals(WORKBOOK_ENTRY));
            zip.putArchiveEntry(new ZipArchiveEntry(WORKBOOK_ENTRY));
            zip.write(xml.replace(STRICT_NAMESPACE, TRANSITIONAL_NAMESPACE).getBytes(StandardCharsets.ISO_8859_1));
            zip.closeArchiveEntry();
        }
        return copy.toByteArray();
    }

    private static ZipFile openArchive(SeekableByteChannel channel) throws IOException {
        try {
            return ZipFile.builder().setSeekableByteChannel(channel).get();
        } catch (IOException e) {
            throw new IOException("it is a truncated or corrupt Excel workbook or zip archive", e);
        }
    }

    private static void validateEntry(ZipFile archive, ZipArchiveEntry entry) throws IOException {
        WorkerGroup.checkCancelled();
        String name = entry.getName();
        if (entry.getSize() > MAX_BUFFERED_ENTRY_BYTES && name.endsWith(".xml") && !name.contains("worksheets/")) {
            throw new IOException(name + " exceeds the limit of 256 MiB; save the sheet as CSV");
        }
        try (CheckedInputStream content = new CheckedInputStream(archive.getInputStream(entry), new CRC32())) {
            content.skipNBytes(entry.getSize());
            if (content.read() >= 0 || content.getChecksum().getValue() != entry.getCrc()) {
                throw new ZipException("size or checksum mismatch");
            }
        } catch (IOException e) {
            throw new IOException("the Excel workbook is corrupt or encrypted: " + name + " fails its checksum", e);
        }
    }
}
