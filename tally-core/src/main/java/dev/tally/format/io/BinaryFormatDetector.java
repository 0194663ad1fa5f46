package dev.tally.format.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.DataException;
import java.util.List;

/// Rejects common binary formats by magic number, with an error that names the format.
final class BinaryFormatDetector {
    private static final String EXPORT_HINT = "Export it as CSV or JSON Lines first.";
    private static final String DECOMPRESS_HINT =
            "Unpack it into a pipe. gzip, zstd, bzip2 and Hadoop's snappy and deflate are read as they are.";

    private static final String WITHOUT_FOOTER = " that is truncated, compressed or in a pipe";
    private static final String COLUMNAR_HINT =
            "Its schema is at its end, so name the complete, uncompressed file by its path.";

    private record BinaryFormat(String signature, String name, String hint) {}

    private static final List<BinaryFormat> FORMATS = List.of(
            new BinaryFormat("\320\317\021\340", "an Excel workbook (xls)", "Save the sheet as CSV."),
            new BinaryFormat("PAR1\025", "a Parquet file" + WITHOUT_FOOTER, COLUMNAR_HINT),
            new BinaryFormat("Obj\001", "an Avro file", EXPORT_HINT),
            new BinaryFormat("ARROW1\0", "an Arrow file", EXPORT_HINT),
            new BinaryFormat("SQLite format 3\0", "an SQLite database", EXPORT_HINT),
            new BinaryFormat("SEQ\006", "a SequenceFile", "Pipe it through hadoop fs -text."),
            new BinaryFormat("%PDF-", "a PDF document", EXPORT_HINT),
            new BinaryFormat("\3757zXZ", "compressed with xz", DECOMPRESS_HINT),
            new BinaryFormat("\004\"M\030", "compressed with lz4", DECOMPRESS_HINT),
            new BinaryFormat("\211LZO", "compressed with lzop", DECOMPRESS_HINT),
            new BinaryFormat("7z\274\257", "a 7-Zip archive", DECOMPRESS_HINT),
            new BinaryFormat("Rar!\032", "a RAR archive", DECOMPRESS_HINT),
            new BinaryFormat("\037\235", "compressed with compress", DECOMPRESS_HINT),
            new BinaryFormat("\377\006\0\0sNaPpY", "compressed with framed snappy", DECOMPRESS_HINT),
            new BinaryFormat("\202SNAPPY", "compressed with snappy-java", DECOMPRESS_HINT));

    /// These signatures can also start a text file, so they are checked only after the content is found to be binary.
    private static final List<BinaryFormat> WEAK_SIGNATURE_FORMATS = List.of(
            new BinaryFormat("ORC", "an ORC file" + WITHOUT_FOOTER, COLUMNAR_HINT),
            new BinaryFormat("PAR1", "a Parquet file" + WITHOUT_FOOTER, COLUMNAR_HINT),
            new BinaryFormat("SEQ", "a SequenceFile", EXPORT_HINT));

    private static final int TAR_SIGNATURE_OFFSET = 257;

    private BinaryFormatDetector() {}

    static void checkSignature(InputFile file, String signature) {
        rejectMatchingFormat(file, signature, FORMATS);
    }

    private static void rejectMatchingFormat(InputFile file, String signature, List<BinaryFormat> formats) {
        for (BinaryFormat format : formats) {
            if (signature.startsWith(format.signature())) {
                throw new DataException(
                        file.name() + " is " + format.name()
                                + (format.hint().equals(COLUMNAR_HINT) ? "" : ", not text"),
                        format.hint());
            }
        }
    }

    /// Rejects content with too many zero bytes or other control characters.
    static void checkText(InputFile file, byte[] bytes, int from, int to, String delimiter) {
        String prefix = new String(bytes, from, Math.min(to - from, 1024), ISO_8859_1);
        int zeroCount = 0;
        int controlCount = 0;
        for (int i = 0; i < prefix.length(); i++) {
            char character = prefix.charAt(i);
            boolean isUnexpectedControl =
                    character == 0 || (character > 3 && character < '\t') || (character > '\r' && character < '\032');
            if (isUnexpectedControl && delimiter.indexOf(character) < 0) {
                controlCount++;
                zeroCount += character == 0 ? 1 : 0;
            }
        }
        if (controlCount < 2 || controlCount * 40 < prefix.length()) {
            return;
        }
        rejectMatchingFormat(file, prefix, WEAK_SIGNATURE_FORMATS);
        if (prefix.startsWith("ustar", TAR_SIGNATURE_OFFSET)) {
            throw new DataException(file.name() + " is a tar archive, not text", "Unpack it, and name the directory.");
        }
        if (List.of("lz4", "lzo", "lzo_deflate", "br", "lzma").contains(file.getExtension())) {
            throw new DataException(
                    file.name() + " is compressed with " + file.getExtension() + ", not text", DECOMPRESS_HINT);
        }
        throw new DataException(
                file.name() + " is not text: it is full of control characters",
                zeroCount == controlCount
                        ? "If it is UTF-16 without a byte-order mark, use --encoding UTF-16LE or UTF-16BE."
                        : "If one of them separates its fields, name it, as in -d '\\005'. If it is compressed, decompress it into a pipe.");
    }
}
