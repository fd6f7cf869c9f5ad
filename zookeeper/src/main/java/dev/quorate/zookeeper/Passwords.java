package dev.quorate.zookeeper;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Decrypts the passwords that brokers keep in ZooKeeper. Each value names its own algorithms, salt and length. */
final class Passwords {
    private final List<String> secrets = new ArrayList<>();

    Passwords(List<Map<String, String>> brokerSettings) {
        for (Map<String, String> settings : brokerSettings) {
            for (String key : List.of("password.encoder.secret", "password.encoder.old.secret")) {
                if (settings.containsKey(key)) {
                    secrets.add(settings.get(key).trim());
                }
            }
        }
    }

    String decrypt(String stored) {
        var fields = new Pairs(stored, ':');
        String reason = "is encrypted, and no password.encoder.secret that was given opens it";
        for (String secret : secrets) {
            try {
                String password = decrypt(fields, secret);
                // A wrong key passes the padding check once in 256 times.
                if (password.length() == fields.integer("passwordLength")) {
                    return password;
                }
            } catch (NoSuchAlgorithmException e) {
                reason = "is encrypted with an algorithm that this Java lacks";
            } catch (GeneralSecurityException | CharacterCodingException wrongSecret) {
                // Another secret may be the right one.
            }
        }
        throw new UnreadableException(reason + ". Name that broker's settings file with --broker-config");
    }

    private static String decrypt(Pairs fields, String secret)
            throws GeneralSecurityException, CharacterCodingException {
        String algorithm = fields.text("cipherAlgorithm");
        byte[] key = SecretKeyFactory.getInstance(fields.text("keyFactoryAlgorithm"))
                .generateSecret(new PBEKeySpec(
                        secret.toCharArray(),
                        fields.bytes("salt"),
                        fields.integer("iterations"),
                        fields.integer("keyLength")))
                .getEncoded();
        byte[] vector = fields.bytes("initializationVector");
        AlgorithmParameterSpec parameters = algorithm.startsWith("AES/GCM/")
                ? new GCMParameterSpec(fields.integer("authenticationTagLength"), vector)
                : new IvParameterSpec(vector);
        Cipher cipher = Cipher.getInstance(algorithm);
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, algorithm.split("/", -1)[0]), parameters);
        return StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(cipher.doFinal(fields.bytes("encryptedPassword"))))
                .toString();
    }
}
