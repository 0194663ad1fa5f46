package dev.tally.filesystem;

import dev.tally.InvalidJobException;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/// Resolves a path string to its [Storage].
public final class StorageResolver {
    private static final Storage LOCAL = new LocalStorage();

    private final Map<String, String> properties;
    private final boolean defaultIsRemote;
    private @Nullable Storage remote;

    /// Treats paths without a scheme as local, and loads Hadoop on demand for other paths.
    public StorageResolver(Map<String, String> properties) {
        this.properties = properties;
        defaultIsRemote = false;
    }

    public StorageResolver(Storage remote, boolean defaultIsRemote) {
        properties = Map.of();
        this.remote = remote;
        this.defaultIsRemote = defaultIsRemote;
    }

    public StoragePath resolve(String path) {
        if (path.isEmpty()) {
            throw new InvalidJobException("a path is empty");
        }
        if (path.startsWith("file:/")) {
            return parseFileUri(path);
        }
        return hasScheme(path) || defaultIsRemote ? new StoragePath(getRemoteStorage(path), path) : resolveLocal(path);
    }

    static StoragePath parseFileUri(String uri) {
        return resolveLocal(uri.substring(uri.startsWith("file://") ? "file://".length() : "file:".length()));
    }

    public static StoragePath resolveLocal(String path) {
        return new StoragePath(LOCAL, path);
    }

    private static boolean hasScheme(String path) {
        int colon = path.indexOf(":/");
        // Hadoop prints a URI without an authority as `scheme:/path`. One letter is a Windows drive.
        return colon > 1 && path.substring(0, colon).matches("[a-zA-Z][a-zA-Z0-9+.-]*");
    }

    /// Returns whether any path may have been resolved to a Hadoop file system.
    public synchronized boolean hasRemoteStorage() {
        return remote != null;
    }

    private synchronized Storage getRemoteStorage(String path) {
        if (remote == null) {
            remote = ServiceLoader.load(StorageProvider.class, StorageResolver.class.getClassLoader())
                    .findFirst()
                    .orElseThrow(() -> new InvalidJobException(
                            "cannot reach " + path + " without Hadoop", "Put tally-hadoop on the class path."))
                    .connect(properties);
        }
        return remote;
    }
}
