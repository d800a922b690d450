! Both modules in one program, with a profiling layer over one of them.
subroutine with_mpi(comm)
  use mpi
  use, intrinsic :: iso_c_binding
  implicit none
  type particle
    real :: mass
    integer :: id
  end type
  type(particle), asynchronous :: particles(3)
  integer :: comm, rank, ierr, request, win, bytes, row(2, 2)
  integer, pointer :: exposed(:)
  type(c_ptr) :: base
  integer(MPI_ADDRESS_KIND), parameter :: start = 0, length = 8

  call MPI_Comm_rank(comm=comm, rank=rank, ierror=ierr)
  particles = [particle(0.5, rank + 1), particle(1.5, 10), particle(2.5, 100)]
  call MPI_Iallreduce(MPI_IN_PLACE, particles%id, 3, MPI_INTEGER, MPI_SUM, comm, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Sizeof(particles%mass, bytes, ierr)
  if (rank == 0) print '(a,4i4,f4.1)', 'ids', particles%id, bytes, sum(particles%mass)

  row = reshape([1, 1, 1, 0], [2, 2]) ! counts, above displacements
  call MPI_Iallgatherv(rank, 1, MPI_INTEGER, particles%id, row(1, :), row(2, :), MPI_INTEGER, comm, request, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  if (rank == 0) print '(a,3i4)', 'all', particles%id

  call MPI_Win_allocate(length, 4, MPI_INFO_NULL, comm, base, win, ierr)
  call c_f_pointer(base, exposed, [2])
  exposed = [7, 8] + rank
  row = 0
  call MPI_Win_fence(0, win, ierr)
  call MPI_Get(row(2, :), 2, MPI_INTEGER, 1 - rank, start, 2, MPI_INTEGER, win, ierr)
  call MPI_Win_fence(0, win, ierr)
  call MPI_Win_free(win, ierr)
  call MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN, ierr)
  call MPI_Win_create(row(2, :), length, 4, MPI_INFO_NULL, comm, win, ierr)
  if (rank == 0) print '(a,4i2,l2)', 'got', row, ierr == MPI_ERR_BUFFER
end subroutine

subroutine MPI_Barrier_f08(comm, ierror)
  use mpi_f08, only: MPI_Comm, PMPI_Barrier, MPI_Comm_rank
  type(MPI_Comm), intent(in) :: comm
  integer, optional, intent(out) :: ierror
  integer :: rank
  call MPI_Comm_rank(comm, rank)
  if (rank == 0) print '(a)', 'profiled'
  call PMPI_Barrier(comm, ierror)
end subroutine

program modules
  use mpi_f08
  implicit none
  integer, asynchronous :: out(6), in(6), cube(3, 3, 2)
  character, asynchronous :: letters(3, 3)
  integer :: rank, turn, count
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status
  type(MPI_Info) :: info
  character(6) :: value
  logical :: found

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  in = 0
  letters = achar(iachar('a') + rank)
  call MPI_Send_init(out(1:6:2), 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1))
  call MPI_Recv_init(in(6:1:-2), 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2))
  do turn = 1, 2
    out = [1, 2, 3, 4, 5, 6] * turn
    call MPI_Startall(2, requests)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    if (rank == 0) print '(a,6i3)', 'turn', in
  end do
  call MPI_Request_free(requests(1))
  call MPI_Request_free(requests(2))

  call MPI_Sendrecv(out(2:6:2), 2, MPI_INTEGER, 1 - rank, 3, in(1:5:2), 3, MPI_INTEGER, &
                    MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, status)
  call MPI_Get_count(status, MPI_INTEGER, count)
  if (rank == 0) print '(a,5i2,l2)', 'odd', in(1:5:2), count, status%MPI_TAG, requests(1) == MPI_REQUEST_NULL

  call MPI_Info_create(info)
  call MPI_Info_set(info, ' key ', ' text ')
  call MPI_Info_get(info, 'key', len(value), value, found)
  if (rank == 0) print '(3a,l2)', '[', value, ']', found
  count = 3
  call MPI_Info_get_string(info, 'key', count, value, found)
  if (rank == 0) print '(3a,i2)', '[', value, ']', count

  call MPI_Allreduce_init(MPI_IN_PLACE, cube(1:3:2, 2:3, :), 8, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, info, requests(1))
  call MPI_Isendrecv_replace(letters(:, 1:3:2), 6, MPI_CHARACTER, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, requests(2))
  do turn = 1, 2
    cube = turn + rank
    call MPI_Start(requests(1))
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
  end do
  call MPI_Request_free(requests(1))
  if (rank == 0) print '(a,9i2,i3,1x,9a)', 'cube', cube(:, :, 2), sum(cube), letters
  call MPI_Barrier(MPI_COMM_WORLD)
  call with_mpi(MPI_COMM_WORLD%MPI_VAL)
  call MPI_Finalize()
end program
