package dev.tally.format.io;

import java.io.Serializable;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/// Keeps the parsed footer of one file from sniffing until the scan, while the heap has room. It is not serialized.
public final class FooterCache implements Serializable {
    private static final long serialVersionUID = 1;

    private transient volatile @Nullable SoftReference<Object> footer;

    public <T> @Nullable T get(Class<T> type) {
        SoftReference<Object> reference = footer;
        return reference == null ? null : type.cast(reference.get());
    }

    public void put(Object parsedFooter) {
        footer = new SoftReference<>(parsedFooter);
    }
}
