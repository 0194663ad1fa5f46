package dev.tally.hadoop.filesystem;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.fs.permission.AclUtil;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.EncryptionZone;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.protobuf.RpcHeaderProtos.RpcResponseHeaderProto.RpcErrorCodeProto;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/// Preserves the access control and policies of outputs on Hadoop's file systems.
final class HadoopAttributes {
    private HadoopAttributes() {}

    /// Gives `target` the permissions, ACL and extended attributes of `source`, and its group and owner if permitted.
    static void copyAttributes(FileSystem files, Path source, Path target) throws IOException {
        FileStatus old = files.getFileStatus(source);
        FileStatus staged = files.getFileStatus(target);
        if (files instanceof DistributedFileSystem && hasAccess(files, source, FsAction.READ)) {
            for (Map.Entry<String, byte[]> attribute : files.getXAttrs(source).entrySet()) {
                files.setXAttr(target, attribute.getKey(), attribute.getValue());
            }
        }
        FsPermission permission = old.getPermission();
        if (old.hasAcl()) {
            files.setAcl(
                    target,
                    AclUtil.getAclFromPermAndEntries(
                            permission, files.getAclStatus(source).getEntries()));
        } else if (staged.hasAcl()) {
            files.removeAcl(target);
        }
        if (!old.getGroup().equals(staged.getGroup()) && !trySetOwner(files, target, null, old.getGroup())) {
            // The group bits must not pass to another group.
            permission = new FsPermission(permission.getUserAction(), FsAction.NONE, permission.getOtherAction());
        }
        files.setPermission(target, permission);
        if (!old.getOwner().equals(staged.getOwner())) {
            var _ = trySetOwner(files, target, old.getOwner(), null);
        }
    }

    private static boolean trySetOwner(FileSystem files, Path path, @Nullable String owner, @Nullable String group)
            throws IOException {
        try {
            files.setOwner(path, owner, group);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    private static boolean hasAccess(FileSystem files, Path path, FsAction action) throws IOException {
        try {
            files.access(path, action);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }

    /// Whether `directory` differs in nothing but its permission bits from a sibling that `user` would create.
    static boolean matchesNewDirectory(DistributedFileSystem files, Path directory, String user) throws IOException {
        Path parent = directory.getParent();
        if (parent == null || !hasAccess(files, parent, FsAction.ALL)) {
            return false;
        }
        FileStatus status = files.getFileStatus(directory);
        FileStatus parentStatus = files.getFileStatus(parent);
        return status.getOwner().equals(user)
                && status.getGroup().equals(parentStatus.getGroup())
                && !status.hasAcl()
                && !parentStatus.hasAcl()
                && !status.isSnapshotEnabled()
                && !isZoneRoot(files, directory)
                && files.getXAttrs(directory).isEmpty()
                && hasSameErasureCoding(files, directory, parent)
                && Objects.equals(files.getStoragePolicy(directory), files.getStoragePolicy(parent))
                && !hasQuota(files.getQuotaUsage(directory));
    }

    private static boolean hasSameErasureCoding(DistributedFileSystem files, Path first, Path second)
            throws IOException {
        try {
            return Objects.equals(files.getErasureCodingPolicy(first), files.getErasureCodingPolicy(second));
        } catch (RemoteException e) {
            // Hadoop 2 has no erasure coding.
            if (e.getErrorCode() == RpcErrorCodeProto.ERROR_NO_SUCH_METHOD) {
                return true;
            }
            throw e;
        }
    }

    private static boolean hasQuota(QuotaUsage usage) {
        return usage.getQuota() >= 0 || usage.getSpaceQuota() >= 0 || usage.isTypeQuotaSet();
    }

    static boolean isZoneRoot(DistributedFileSystem files, Path directory) throws IOException {
        EncryptionZone zone = files.getEZForPath(directory);
        return zone != null && zone.getPath().equals(directory.toUri().getPath());
    }
}
