namespace TokenSigningBench.Crypto.Passwords;

/// <summary>A test vector from outside this project.</summary>
public sealed record KnownAnswer(string Source, HashSetting Setting, byte[] Password, byte[] Salt, string Hex);
