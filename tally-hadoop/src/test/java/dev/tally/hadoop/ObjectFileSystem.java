package dev.tally.hadoop;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/// Local files with an object store's semantics: an object appears on close, and a rename copies and deletes each one.
public final class ObjectFileSystem extends RawLocalFileSystem {
    /// The first copy to a path with this suffix fails.
    static final String FAILING_TARGET = "fs.objects.failing.target";

    private boolean hasFailed;

    @Override
    public URI getUri() {
        return URI.create("objects:///");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileStatus status = super.getFileStatus(path);
        return new FileStatus(
                status.getLen(),
                status.isDirectory(),
                1,
                status.getBlockSize(),
                status.getModificationTime(),
                makeQualified(path));
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission permission) {
        return new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
                Files.createDirectories(pathToFile(path.getParent()).toPath());
                Files.write(pathToFile(path).toPath(), toByteArray());
            }
        };
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
        if (getFileStatus(source).isDirectory()) {
            mkdirs(target);
            for (FileStatus child : listStatus(source)) {
                rename(child.getPath(), new Path(target, child.getPath().getName()));
            }
        } else if (!hasFailed && target.toString().endsWith(getConf().get(FAILING_TARGET, "//"))) {
            hasFailed = true;
            throw new IOException("copy failed");
        } else {
            Files.copy(pathToFile(source).toPath(), pathToFile(target).toPath());
        }
        return delete(source, true);
    }
}
