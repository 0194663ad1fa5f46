package dev.tally.filesystem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;

/// Lossless conversion between strings and local paths, whose names are arbitrary bytes. In a name that the locale's
/// charset cannot decode, each non-ASCII byte becomes the unpaired surrogate `U+DC00 + byte`, as in Python's PEP 383.
public final class FileNames {
    private static final char REPLACEMENT = '\uFFFD';
    private static final int ESCAPE_BASE = 0xDC00;

    private FileNames() {}

    /// Whether the JVM may have replaced bytes when it decoded `text`.
    public static boolean isLossy(String text) {
        return text.indexOf(REPLACEMENT) >= 0;
    }

    /// Decodes each name of a path separately, so that a directory's string is a prefix of its children's.
    public static String decodePath(byte[] bytes) {
        Charset charset = getCharset();
        StringJoiner path = new StringJoiner("/");
        for (String name : new String(bytes, ISO_8859_1).split("/", -1)) {
            byte[] raw = name.getBytes(ISO_8859_1);
            String decoded = new String(raw, charset);
            StringBuilder escaped = new StringBuilder();
            name.chars().forEach(value -> escaped.append((char) (value < 0x80 ? value : ESCAPE_BASE + value)));
            path.add(Arrays.equals(decoded.getBytes(charset), raw) ? decoded : escaped);
        }
        return path.toString();
    }

    static Charset getCharset() {
        return Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"), UTF_8);
    }

    public static boolean hasEscapes(String path) {
        for (int index = 0; index < path.length(); index++) {
            if (isEscape(path, index)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isEscape(String path, int index) {
        return (path.charAt(index) & 0xFF80) == ESCAPE_BASE + 0x80
                && (index == 0 || !Character.isHighSurrogate(path.charAt(index - 1)));
    }

    /// Returns valid Unicode for messages, with `\xNN` for each escaped byte.
    public static String toDisplayName(String path) {
        if (!hasEscapes(path)) {
            return path;
        }
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < path.length(); index++) {
            char unit = path.charAt(index);
            text.append(isEscape(path, index) ? "\\x" + HexFormat.of().toHexDigits((byte) unit) : String.valueOf(unit));
        }
        return text.toString();
    }

    static Path toPath(String path) throws IOException {
        try {
            Path parsed = hasEscapes(path) ? parseEscaped(path) : Path.of(path);
            // The JVM resolves relative paths against its decoded copy of the working directory's name.
            return !parsed.isAbsolute() && isLossy(System.getProperty("user.dir", ""))
                    ? Path.of("/proc/self/cwd").toRealPath().resolve(parsed)
                    : parsed;
        } catch (InvalidPathException e) {
            throw new IOException(e.getReason(), e);
        }
    }

    /// A file URI is the JDK's only way to build a path from bytes.
    private static Path parseEscaped(String path) {
        Path parsed = Path.of(path.startsWith("/") ? "/" : "");
        for (String name : path.split("/", -1)) {
            if (hasEscapes(name)) {
                StringBuilder uri = new StringBuilder("file:///");
                name.chars()
                        .forEach(unit -> uri.append('%').append(HexFormat.of().toHexDigits((byte) unit)));
                parsed = parsed.resolve(Path.of(URI.create(uri.toString())).getFileName());
            } else {
                parsed = parsed.resolve(name);
            }
        }
        return parsed;
    }

    /// The inverse of [#toPath], for an absolute `path`.
    static String toPathString(Path path) {
        if (!isLossy(path.toString())) {
            return path.toString();
        }
        String encoded = path.toUri().getRawPath().replaceFirst("/$", "").replace("+", "%2B");
        return decodePath(URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1));
    }

    static String getFileName(Path path) {
        String name = String.valueOf(path.getFileName());
        if (!isLossy(name)) {
            return name;
        }
        String absolute = toPathString(path.toAbsolutePath());
        return absolute.substring(absolute.lastIndexOf('/') + 1);
    }
}
