package dev.tally.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SpillCipherTest {
    @Test
    void rewrittenPageHasNewCiphertextAndDecrypts() {
        byte[] plaintext = "salary,salary,salary,salary,salary".getBytes(StandardCharsets.UTF_8);
        SpillCipher cipher = new SpillCipher();
        byte[] first = cipher.encrypt(3, plaintext, 0, plaintext.length);
        byte[] second = cipher.encrypt(3, plaintext, 0, plaintext.length);
        assertFalse(new String(first, StandardCharsets.ISO_8859_1).contains("salary"));
        assertFalse(Arrays.equals(first, second));
        cipher.decrypt(3, second, 0, second.length);
        assertArrayEquals(plaintext, second);
    }
}
