package dev.tally.memory;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/// Encrypts spilled pages with AES-CTR, under a random key that exists only in this object. Thread-safe.
final class SpillCipher {
    private final SecretKey key;
    /// The nonce of each disk page's contents. Pages are reused, and a key stream must not be.
    private long[] nonces = {};

    private long nextNonce;

    SpillCipher() {
        byte[] keyBytes = new byte[32];
        new SecureRandom().nextBytes(keyBytes);
        key = new SecretKeySpec(keyBytes, "AES");
    }

    /// Returns the ciphertext of a page's new contents.
    byte[] encrypt(int pageIndex, byte[] bytes, int start, int length) {
        byte[] ciphertext = Arrays.copyOfRange(bytes, start, start + length);
        applyKeyStream(renewNonce(pageIndex), ciphertext, 0, length);
        return ciphertext;
    }

    /// Decrypts the first `length` bytes of a page in place.
    void decrypt(int pageIndex, byte[] bytes, int start, int length) {
        applyKeyStream(getNonce(pageIndex), bytes, start, length);
    }

    private synchronized long renewNonce(int pageIndex) {
        if (pageIndex >= nonces.length) {
            nonces = Arrays.copyOf(nonces, 2 * pageIndex + 1);
        }
        nonces[pageIndex] = nextNonce;
        return nextNonce++;
    }

    private synchronized long getNonce(int pageIndex) {
        return nonces[pageIndex];
    }

    private void applyKeyStream(long nonce, byte[] bytes, int start, int length) {
        try {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(
                    Cipher.ENCRYPT_MODE,
                    key,
                    new IvParameterSpec(ByteBuffer.allocate(16).putLong(nonce).array()));
            cipher.doFinal(bytes, start, length, bytes, start);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK cannot encrypt spill files with AES-CTR", e);
        }
    }
}
