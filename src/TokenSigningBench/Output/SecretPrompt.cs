using System.Text;
using TokenSigningBench.Common.Text;

namespace TokenSigningBench.Output;

/// <summary>
/// Reads a secret from the keyboard with no echo. Spectre's prompt needs colour, and does not return on Ctrl+C.
/// </summary>
internal static class SecretPrompt
{
    public static string Ask(string question)
    {
        Console.Error.Write($"{Format.Printable(question)} ");
        Console.TreatControlCAsInput = true;
        try
        {
            var secret = new StringBuilder();
            while (Console.ReadKey(intercept: true) is { Key: not ConsoleKey.Enter } key)
            {
                if (key.KeyChar is '\u0003' or '\u0004')
                    throw new Interrupted();
                if (key.Key == ConsoleKey.Backspace)
                    secret.Length = Math.Max(0, secret.Length - 1);
                else if (!char.IsControl(key.KeyChar))
                    secret.Append(key.KeyChar);
            }

            return secret.ToString();
        }
        finally
        {
            Console.TreatControlCAsInput = false;
            Console.Error.WriteLine();
        }
    }

    public sealed class Interrupted : OperationCanceledException;
}
