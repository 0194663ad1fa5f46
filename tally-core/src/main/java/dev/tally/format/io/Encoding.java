package dev.tally.format.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tally.InvalidJobException;
import dev.tally.util.Identifiers;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The character encoding of a file.
///
/// @param charset the charset name
/// @param converter converts the decoded file to lines, or null if it already consists of lines
public record Encoding(String charset, @Nullable TextConverter converter) implements Serializable {
    public static final Encoding UTF8 = new Encoding("UTF-8");

    /// An upper bound on the number of UTF-8 bytes per input byte, for any charset.
    public static final int MAX_EXPANSION = 4;

    public Encoding(String charset) {
        this(charset, null);
    }

    public static Encoding forName(String name) {
        try {
            return new Encoding(Charset.forName(name).name());
        } catch (IllegalArgumentException e) {
            throw new InvalidJobException(
                    "there is no encoding " + Identifiers.quote(name),
                    "Some of the names are GB18030, Big5, Shift_JIS, windows-1252 and UTF-16LE.");
        }
    }

    /// Returns the encoding that the BOM indicates, or `defaultEncoding` if there is no BOM.
    ///
    /// @param signature the first bytes of the file, one per character
    static Encoding detectByBom(String signature, Encoding defaultEncoding) {
        if (signature.startsWith("\357\273\277")) {
            return UTF8;
        }
        if (signature.startsWith("\377\376\0\0") || signature.startsWith("\0\0\376\377")) {
            return new Encoding("UTF-32");
        }
        return signature.startsWith("\377\376") || signature.startsWith("\376\377")
                ? new Encoding("UTF-16")
                : defaultEncoding;
    }

    public boolean isUtf8() {
        return charset.equals(UTF8.charset);
    }

    /// Returns whether the charset is stateless and has ASCII line terminators, so that chunks can be decoded
    /// independently.
    public boolean isSplittable() {
        if (converter != null) {
            return false;
        }
        if (isUtf8()) {
            return true;
        }
        Charset resolvedCharset = Charset.forName(charset);
        boolean isStateful = charset.contains("2022") || charset.contains("5022") || charset.contains("ISCII");
        return !isStateful
                && resolvedCharset.canEncode()
                && Arrays.equals(" \r\n".getBytes(resolvedCharset), " \r\n".getBytes(US_ASCII));
    }

    /// Returns whether chunks read from [#wrapStream] still need transcoding.
    public boolean needsChunkTranscoding() {
        return !isUtf8() && isSplittable();
    }

    /// Returns a stream that can be split at ASCII line terminators.
    ///
    /// @param localFile as in [TextConverter#convert]
    public InputStream wrapStream(InputStream input, @Nullable Path localFile) throws IOException {
        if (converter != null) {
            return isUtf8()
                    ? converter.convert(input, localFile)
                    : converter.convert(new Transcoder(this).wrapStream(input), null);
        }
        return isSplittable() ? input : new Transcoder(this).wrapStream(input);
    }
}
