namespace TokenSigningBench.Pbkdf2.Pooling;

/// <summary>
/// The unfinished jobs of a pool. A worker takes some for one round and gives them back, so jobs move between
/// lanes, kernels and cores as others come and go.
/// </summary>
/// <remarks>
/// Jobs run in the order in which they would finish if all shared the lanes equally (Friedman and Henderson's fair
/// sojourn protocol, simplified). So equal jobs go first come, first served, a short one passes a long one, and none
/// starves.
/// </remarks>
internal sealed class JobQueue(int threads, int capacity, Action<JobQueue> startWorker)
{
    // How far a worker looks for jobs of the same hash, which bounds its time in the lock.
    private const int Lookahead = 4 * Kernel.MostLanes;

    private readonly object _gate = new();
    private readonly SortedSet<Job> _waiting = new(
        Comparer<Job>.Create((one, other) => one.Turn.CompareTo(other.Turn))
    );
    private readonly HashSet<Job> _running = [];

    // The iterations that each job would have had so far, with equal shares.
    private double _clock;
    private long _arrivals;
    private long _refused;
    private int _openLanes;
    private int _workers;
    private int _idleWorkers;
    private bool _isClosed;

    public QueueState State
    {
        get
        {
            lock (_gate)
                return new(_waiting.Count, _running.Count, _openLanes, _refused);
        }
    }

    private int Count => _waiting.Count + _running.Count;

    /// <summary>Queues the job, or ends it and throws.</summary>
    public void Add(Job job, CancellationToken cancellation)
    {
        lock (_gate)
        {
            try
            {
                cancellation.ThrowIfCancellationRequested();
                ObjectDisposedException.ThrowIf(_isClosed, typeof(Pbkdf2Pool));
                if (Count >= capacity)
                {
                    _refused++;
                    throw new Pbkdf2PoolFullException(
                        $"The PBKDF2 pool has {capacity} derivations unfinished, which is its capacity. "
                            + "Try again later, add cores, or raise Pbkdf2PoolOptions.Capacity."
                    );
                }

                WakeWorker();
            }
            catch
            {
                job.End();
                throw;
            }

            job.Turn = (_clock + job.Work, ++_arrivals);
            _waiting.Add(job);
        }
    }

    /// <summary>A job that is in a lane is ended when its worker gives it back.</summary>
    public void Cancel(Job job, CancellationToken cancellation)
    {
        lock (_gate)
        {
            job.Result.TrySetCanceled(cancellation);
            if (_waiting.Remove(job))
                job.End();
        }
    }

    /// <summary>Refuses a job that has waited too long, unless it has started.</summary>
    public void Expire(Job job, TimeSpan waited)
    {
        lock (_gate)
        {
            // A job that is waiting belongs to no worker, so its progress may be read.
            if (!_waiting.Contains(job) || job.IsUnderWay)
                return;

            _waiting.Remove(job);
            _refused++;
            job.Fault = new Pbkdf2PoolFullException(
                $"The PBKDF2 pool had no free lane for {waited.TotalSeconds} s. "
                    + "Try again later, add cores, or raise Pbkdf2PoolOptions.MaxWait."
            );
            job.End();
        }
    }

    public void Close()
    {
        lock (_gate)
        {
            _isClosed = true;
            foreach (var job in _waiting.Concat(_running))
                job.Result.TrySetException(new ObjectDisposedException(nameof(Pbkdf2Pool)));
            foreach (var job in _waiting)
                job.End();
            _waiting.Clear();
            Monitor.PulseAll(_gate);
        }
    }

    /// <summary>Waits for the job whose turn it is; null when the pool is closed.</summary>
    /// <param name="share">
    /// How many jobs of its hash one worker should run, if all were spread over all the threads.
    /// </param>
    public Job? Peek(out int share)
    {
        lock (_gate)
        {
            while (_waiting.Count == 0 && !_isClosed)
            {
                _idleWorkers++;
                Monitor.Wait(_gate);
            }

            var first = _waiting.Min;
            share = first is null ? 0 : Math.Min(1 + ((Count - 1) / threads), Alike(first).Count());
            return first;
        }
    }

    /// <summary>Takes the job and as many like it as fill the lanes; none if another worker was quicker.</summary>
    public Job[] Take(Job first, int lanes)
    {
        lock (_gate)
        {
            if (_waiting.Min != first)
                return [];

            Job[] jobs = [.. Alike(first).Take(lanes)];
            _waiting.ExceptWith(jobs);
            _running.UnionWith(jobs);
            _openLanes += lanes;
            if (_waiting.Count > 0)
                WakeWorker();
            return jobs;
        }
    }

    /// <summary>Ends the jobs that are over, and queues the others again in their old places.</summary>
    public void GiveBack(Job[] jobs, int lanes, int iterations)
    {
        lock (_gate)
        {
            _clock += (double)iterations * jobs.Length / Count;
            _openLanes -= lanes;
            foreach (var job in jobs)
            {
                _running.Remove(job);
                if (job.IsOver)
                    job.End();
                else
                    _waiting.Add(job);
            }
        }
    }

    private IEnumerable<Job> Alike(Job first) => _waiting.Take(Lookahead).Where(job => job.Hash == first.Hash);

    private void WakeWorker()
    {
        if (_idleWorkers > 0)
        {
            _idleWorkers--;
            Monitor.Pulse(_gate);
        }
        else if (_workers < threads)
        {
            try
            {
                startWorker(this);
                _workers++;
            }
            catch (OutOfMemoryException) when (_workers > 0)
            {
                // The system allows no more threads. Those that we have will get to every job.
            }
        }
    }
}

/// <param name="Waiting">Jobs that have no lane.</param>
/// <param name="Running">Jobs that are in a lane.</param>
/// <param name="OpenLanes">The lanes of all the rounds that are running, whether they hold a job or not.</param>
internal readonly record struct QueueState(int Waiting, int Running, int OpenLanes, long Refused);
