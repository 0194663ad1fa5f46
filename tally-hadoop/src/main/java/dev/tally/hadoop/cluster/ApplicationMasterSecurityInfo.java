package dev.tally.hadoop.cluster;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.api.MRClientProtocolPB;
import org.apache.hadoop.security.KerberosInfo;
import org.apache.hadoop.security.SecurityInfo;
import org.apache.hadoop.security.token.TokenInfo;
import org.apache.hadoop.yarn.security.client.ClientToAMTokenSelector;
import org.jspecify.annotations.Nullable;

/// Tells Hadoop which token authenticates a client to an application master. Hadoop's client jars omit this service
/// provider, so on a secure cluster they cannot read a running job's progress or diagnostics.
@TokenInfo(ClientToAMTokenSelector.class)
public final class ApplicationMasterSecurityInfo extends SecurityInfo {
    @Override
    public @Nullable KerberosInfo getKerberosInfo(Class<?> protocol, Configuration configuration) {
        return null;
    }

    @Override
    public @Nullable TokenInfo getTokenInfo(Class<?> protocol, Configuration configuration) {
        return protocol == MRClientProtocolPB.class ? getClass().getAnnotation(TokenInfo.class) : null;
    }
}
