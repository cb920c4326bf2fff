return TokenSigningBench.Cli.Run(args);
