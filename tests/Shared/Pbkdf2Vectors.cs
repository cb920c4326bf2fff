namespace TokenSigningBench.Tests.Support;

public static class Pbkdf2Vectors
{
    /// <summary>
    /// RFC 6070, section 2 (but for its 16,777,216 iterations, which take seconds), and RFC 7914, section 11. No RFC
    /// has SHA-384 or SHA-512, so those are from openssl kdf.
    /// </summary>
    public static TheoryData<string, string, string, int, string> All =>
        new()
        {
            {
                "SHA384",
                "password",
                "salt",
                4096,
                "559726be38db125bc85ed7895f6e3cf574c7a01c080c3447db1e8a76764deb3c307b94853fbe424f6488c5f4f1289626"
            },
            {
                "SHA512",
                "password",
                "salt",
                4096,
                "d197b1b33db0143e018b12f3d1d1479e6cdebdcc97c5c0f87f6902e072f457b5143f30602641b3d55cd335988cb36b84376060ecd532e039b742a239434af2d5"
            },
            { "SHA1", "password", "salt", 1, "0c60c80f961f0e71f3a9b524af6012062fe037a6" },
            { "SHA1", "password", "salt", 2, "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957" },
            { "SHA1", "password", "salt", 4096, "4b007901b765489abead49d926f721d065a429c1" },
            {
                "SHA1",
                "passwordPASSWORDpassword",
                "saltSALTsaltSALTsaltSALTsaltSALTsalt",
                4096,
                "3d2eec4fe41c849b80c8d83662c0e44a8b291a964cf2f07038"
            },
            { "SHA1", "pass\0word", "sa\0lt", 4096, "56fa6aa75548099dcc37d7f03425e0c3" },
            {
                "SHA256",
                "passwd",
                "salt",
                1,
                "55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc49ca9cccf179b645991664b39d77ef317c71b845b1e30bd509112041d3a19783"
            },
            {
                "SHA256",
                "Password",
                "NaCl",
                80000,
                "4ddcd8f60b98be21830cee5ef22701f9641a4418d04c0414aeff08876b34ab56a1d425a1225833549adb841b51c9b3176a272bdebba1d078478f62b397f33c8d"
            },
        };
}
