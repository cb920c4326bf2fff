return await TokenSigningBench.Cli.RunAsync(args);
